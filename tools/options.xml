<!-- Written by `make forms` from the settings dataclasses. Do not edit. -->
<macros>
    <xml name="Contrast">
        <expand macro="Contrast.response" />
        <expand macro="Contrast.event" />
        <expand macro="Contrast.case" />
        <expand macro="Contrast.control" />
        <expand macro="Contrast.subject" />
        <expand macro="Contrast.subset" />
        <expand macro="Contrast.outcome" />
        <expand macro="Contrast.covariates" />
    </xml>
    <xml name="Contrast.response">
        <param argument="--response" type="text" value="" optional="false" label="Class column" help="The column of sampleMetadata to explain: classes, numbers, or the times of an event.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Contrast.event">
        <param argument="--event" type="text" value="" optional="true" label="Event column" help="For survival: whether the event happened, as 1/0, dead/alive or TRUE/FALSE.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Contrast.case">
        <repeat name="case" title="Case class" help="Makes two classes of several; given alone, all others are the control. For survival, the value that is the event. (--case)">
            <param argument="--case" type="text" value="" optional="true" label="Case class" name="level">
                <sanitizer sanitize="false" />
            </param>
        </repeat>
    </xml>
    <xml name="Contrast.control">
        <repeat name="control" title="Control class" help="Of two classes, the default is the one named like a control, else the first in order. (--control)">
            <param argument="--control" type="text" value="" optional="true" label="Control class" name="level">
                <sanitizer sanitize="false" />
            </param>
        </repeat>
    </xml>
    <xml name="Contrast.subject">
        <param argument="--subject" type="text" value="" optional="true" label="Subject column" help="For replicates or pairs: samples that share this value stay on one side of every split. Without it, they are looked for; 'none' says that there are none.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Contrast.subset">
        <param argument="--subset" type="text" value="" optional="true" label="Subset of the samples" help="As column=value, such as set=train. The others are left out.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Contrast.outcome">
        <param argument="--outcome" type="select" label="Kind of outcome" help="Automatic takes a column of more than six different numbers as continuous.">
            <option value="auto" selected="true">Automatic</option>
            <option value="classes">Classes</option>
            <option value="continuous">Continuous</option>
            <option value="survival">Survival</option>
        </param>
    </xml>
    <xml name="Contrast.covariates">
        <param argument="--covariates" type="text" value="" optional="true" label="Covariate columns" help="Comma-separated, such as age,bmi. Each signature is compared with a model of these alone.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Panel">
        <expand macro="Panel.max_features" />
        <expand macro="Panel.group_column" />
        <expand macro="Panel.max_correlation" />
        <expand macro="Panel.alpha" />
    </xml>
    <xml name="Panel.max_features">
        <param argument="--max-features" type="integer" value="12" min="1" max="100" label="Most features" help="The panel is smaller when further features are noise, or add nothing." />
    </xml>
    <xml name="Panel.group_column">
        <param argument="--group-column" type="text" value="" optional="true" label="Compound column" help="A column of variableMetadata. Features that share a value are one entry. A column named pcgroup is used unasked.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Panel.max_correlation">
        <param argument="--max-correlation" type="float" value="0.8" min="0.1" max="1" label="Near-duplicate correlation" help="Features more correlated than this within the classes are one entry." />
    </xml>
    <xml name="Panel.alpha">
        <param argument="--alpha" type="float" value="0.05" min="0.001" max="0.5" label="Risk of a panel of noise" help="The chance of selecting anything when no feature is related to the outcome." />
    </xml>
    <xml name="Preprocessing">
        <expand macro="Preprocessing.log" />
        <expand macro="Preprocessing.zeros" />
        <expand macro="Preprocessing.impute" />
        <expand macro="Preprocessing.normalise" />
        <expand macro="Preprocessing.max_pool_cv" />
        <expand macro="Preprocessing.failed_samples" />
    </xml>
    <xml name="Preprocessing.log">
        <param argument="--log" type="select" label="Logarithm" help="Automatic takes log10 of raw intensities, and leaves logged or scaled values alone.">
            <option value="auto" selected="true">Automatic</option>
            <option value="none">None</option>
            <option value="log10">log10</option>
            <option value="log2">log2</option>
        </param>
    </xml>
    <xml name="Preprocessing.zeros">
        <param argument="--zeros" type="select" label="Zeros" help="xcms and MZmine write 0 for a peak that they did not find.">
            <option value="auto" selected="true">Automatic</option>
            <option value="missing">Not measured</option>
            <option value="measured">Measured values</option>
        </param>
    </xml>
    <xml name="Preprocessing.impute">
        <param argument="--impute" type="select" label="Missing values" help="Automatic tells, for each feature, values too low to detect from values lost at random.">
            <option value="auto" selected="true">Automatic</option>
            <option value="median">Median of the feature</option>
            <option value="half-minimum">Half the feature's minimum</option>
        </param>
    </xml>
    <xml name="Preprocessing.normalise">
        <param argument="--normalise" type="select" label="Normalisation" help="Corrects each sample for its dilution, as urine needs.">
            <option value="none" selected="true">None</option>
            <option value="pqn">Probabilistic quotient (PQN)</option>
            <option value="total">Total intensity</option>
        </param>
    </xml>
    <xml name="Preprocessing.max_pool_cv">
        <param argument="--max-pool-cv" type="float" value="0.0" min="0" max="1000" label="Largest CV in the pools" help="Features that vary more are excluded. 30 and 0.3 both mean 30%; 0 keeps all." />
    </xml>
    <xml name="Preprocessing.failed_samples">
        <param argument="--failed-samples" type="select" label="Failed samples" help="Those with a small fraction of the usual signal, or of the usual detected features.">
            <option value="leave-out" selected="true">Leave them out</option>
            <option value="keep">Keep them</option>
        </param>
    </xml>
    <xml name="Checking">
        <expand macro="Checking.folds" />
        <expand macro="Checking.repeats" />
        <expand macro="Checking.permutations" />
        <expand macro="Checking.min_sensitivity" />
        <expand macro="Checking.min_specificity" />
    </xml>
    <xml name="Checking.folds">
        <param argument="--folds" type="integer" value="10" min="0" max="100" label="Validation folds" help="The whole selection is repeated in each fold and scored on the samples left out. 0 turns validation off." />
    </xml>
    <xml name="Checking.repeats">
        <param argument="--repeats" type="text" value="auto" optional="false" label="Repeats of the folds" help="From 1 to 100. 'auto' deals them anew only while the result is in doubt.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Checking.permutations">
        <param argument="--permutations" type="integer" value="0" min="0" max="10000" label="Label permutations" help="For an exact p-value, such as 999. At 0, they run only when the verdict needs them." />
    </xml>
    <xml name="Checking.min_sensitivity">
        <param argument="--min-sensitivity" type="float" value="0.0" min="0" max="100" label="Least sensitivity" help="Sets the cut-off to find this share of the cases, such as 0.9 or 90. 0 weighs both classes alike." />
    </xml>
    <xml name="Checking.min_specificity">
        <param argument="--min-specificity" type="float" value="0.0" min="0" max="100" label="Least specificity" help="Sets the cut-off to clear this share of the controls instead." />
    </xml>
    <xml name="Plotting">
        <expand macro="Plotting.max_boxplots" />
    </xml>
    <xml name="Plotting.max_boxplots">
        <param argument="--max-boxplots" type="integer" value="12" min="0" max="10000" label="Most single boxplots" help="The best-ranked selected features get a picture of their own." />
    </xml>
    <xml name="Seeded">
        <expand macro="Seeded.seed" />
    </xml>
    <xml name="Seeded.seed">
        <param argument="--seed" type="integer" value="123" min="0" max="2147483647" label="Seed" help="The same seed gives the same tables." />
    </xml>
    <xml name="Naming">
        <expand macro="Naming.label_column" />
    </xml>
    <xml name="Naming.label_column">
        <param argument="--label-column" type="text" value="" optional="true" label="Column of names" help="Of variableMetadata: what sentences and figures call a feature. Without it, a column such as 'name' or 'gene' is used; 'none' keeps the ids.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Biosigner">
        <expand macro="Biosigner.classifiers" />
        <expand macro="Biosigner.bootstraps" />
        <expand macro="Biosigner.trees" />
        <expand macro="Biosigner.svm_ranking" />
        <expand macro="Biosigner.alpha" />
        <expand macro="Biosigner.tier" />
        <expand macro="Biosigner.shuffles" />
        <expand macro="Biosigner.fixed_ranks" />
    </xml>
    <xml name="Biosigner.classifiers">
        <param argument="--classifiers" type="select" multiple="true" optional="false" label="Classifiers" help="Each gives its own signature.">
            <option value="plsda" selected="true">PLS-DA</option>
            <option value="randomforest" selected="true">Random forest</option>
            <option value="svm" selected="true">SVM</option>
        </param>
    </xml>
    <xml name="Biosigner.bootstraps">
        <param argument="--bootstraps" type="integer" value="50" min="2" max="1000" label="Bootstraps" help="Resamples in each round." />
    </xml>
    <xml name="Biosigner.trees">
        <param argument="--trees" type="integer" value="500" min="1" max="5000" label="Trees per forest" help="Bootstraps of few features or many samples need, and get, fewer." />
    </xml>
    <xml name="Biosigner.svm_ranking">
        <param argument="--svm-ranking" type="select" label="SVM ranking" help="R biosigner multiplies by the variance, which depends on the units but is steadier on unlogged microarrays.">
            <option value="weight" selected="true">Squared weight</option>
            <option value="variance">Squared weight times variance</option>
        </param>
    </xml>
    <xml name="Biosigner.alpha">
        <param argument="--alpha" type="float" value="0.05" min="0" max="1" label="Significance threshold" help="Features count when shuffling them fails to lower accuracy in at most this share of the bootstraps." />
    </xml>
    <xml name="Biosigner.tier">
        <param argument="--tier" type="select" label="Tiers in the signature" help="S passed every round. A passed all but the last.">
            <option value="S" selected="true">S</option>
            <option value="SA">S and A</option>
        </param>
    </xml>
    <xml name="Biosigner.shuffles">
        <param argument="--shuffles" type="integer" value="1" min="1" max="100" label="Shuffles per bootstrap" help="More make the test of significance steadier." />
    </xml>
    <xml name="Biosigner.fixed_ranks">
        <param argument="--fixed-ranks" type="boolean" checked="false" label="Rank with one model" help="Rank features on all samples, not in each bootstrap." />
    </xml>
    <xml name="Anova">
        <expand macro="Anova.test" />
        <expand macro="Anova.adjustment" />
        <expand macro="Anova.fdr" />
    </xml>
    <xml name="Anova.test">
        <param argument="--test" type="select" label="Test" help="The first two adjust for covariates. The paired tests need a subject column.">
            <option value="auto" selected="true">Automatic: allows for uneven classes, gaps and pairs</option>
            <option value="anova">Classical F test of a linear model, or Cox's test</option>
            <option value="welch">Welch's test</option>
            <option value="mann-whitney">Mann-Whitney or Kruskal-Wallis test</option>
            <option value="paired-t">Paired t test</option>
            <option value="wilcoxon">Wilcoxon signed-rank test</option>
        </param>
    </xml>
    <xml name="Anova.adjustment">
        <param argument="--adjustment" type="select" label="Correction for multiple tests">
            <option value="bh" selected="true">Benjamini-Hochberg</option>
            <option value="by">Benjamini-Yekutieli</option>
            <option value="holm">Holm</option>
            <option value="hochberg">Hochberg</option>
            <option value="bonferroni">Bonferroni</option>
            <option value="none">None</option>
        </param>
    </xml>
    <xml name="Anova.fdr">
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="Threshold" help="On the corrected p-value, or on the raw one without." />
    </xml>
    <xml name="Ppea">
        <expand macro="Ppea.max_draws" />
        <expand macro="Ppea.max_error" />
        <expand macro="Ppea.credit" />
        <expand macro="Ppea.min_mean" />
        <expand macro="Ppea.min_fold_change" />
        <expand macro="Ppea.max_p" />
    </xml>
    <xml name="Ppea.max_draws">
        <param argument="--max-draws" type="integer" value="320000" min="100" max="10000000" label="Most draws" help="It stops earlier once the ranking settles, or if too few succeed." />
    </xml>
    <xml name="Ppea.max_error">
        <param argument="--max-error" type="float" value="0.2" min="0.01" max="0.5" label="Error limit" help="The balanced error below which a draw succeeds and a final model is accepted." />
    </xml>
    <xml name="Ppea.credit">
        <param argument="--credit" type="select" label="Credit for a success" help="Which of a successful draw's features gain predictive power.">
            <option value="survivors" selected="true">Features that survived shrinkage</option>
            <option value="all">All drawn features</option>
        </param>
    </xml>
    <xml name="Ppea.min_mean">
        <param argument="--min-mean" type="float" value="0.0" min="0" max="1000000000000000" label="Pre-filter: least mean level" help="On the scale of the data matrix. 0 turns it off." />
    </xml>
    <xml name="Ppea.min_fold_change">
        <param argument="--min-fold-change" type="float" value="1.0" min="1" max="1000" label="Pre-filter: least fold change" help="Between the class means of unlogged input, either way. The paper uses 1.5; 1 is off." />
    </xml>
    <xml name="Ppea.max_p">
        <param argument="--max-p" type="float" value="1.0" min="0" max="1" label="Pre-filter: largest t-test p" help="The paper uses 0.05; 1 turns it off." />
    </xml>
    <xml name="Lasso">
        <expand macro="Lasso.penalty_rule" />
    </xml>
    <xml name="Lasso.penalty_rule">
        <param argument="--penalty-rule" type="select" label="Choice of penalty" help="The one-standard-error rule selects fewer features.">
            <option value="min" selected="true">Lowest deviance</option>
            <option value="1se">Strongest within one standard error of it</option>
        </param>
    </xml>
    <xml name="ElasticNet">
        <expand macro="ElasticNet.penalty_rule" />
        <expand macro="ElasticNet.mixing" />
    </xml>
    <xml name="ElasticNet.penalty_rule">
        <param argument="--penalty-rule" type="select" label="Choice of penalty" help="The one-standard-error rule selects fewer features.">
            <option value="min" selected="true">Lowest deviance</option>
            <option value="1se">Strongest within one standard error of it</option>
        </param>
    </xml>
    <xml name="ElasticNet.mixing">
        <param argument="--mixing" type="float" value="0.5" min="0" max="1" label="Mixing" help="0 is ridge and 1 is the lasso." />
    </xml>
    <xml name="Ridge">
        <expand macro="Ridge.penalty_rule" />
    </xml>
    <xml name="Ridge.penalty_rule">
        <param argument="--penalty-rule" type="select" label="Choice of penalty" help="The one-standard-error rule selects fewer features.">
            <option value="min" selected="true">Lowest deviance</option>
            <option value="1se">Strongest within one standard error of it</option>
        </param>
    </xml>
    <xml name="Pam" />
    <xml name="Vip">
        <expand macro="Vip.threshold" />
    </xml>
    <xml name="Vip.threshold">
        <param argument="--threshold" type="float" value="1.0" min="0" max="100" label="VIP threshold" help="1 and 1.5 are usual." />
    </xml>
    <xml name="Rfe">
        <expand macro="Rfe.classifiers" />
        <expand macro="Rfe.bootstraps" />
        <expand macro="Rfe.trees" />
        <expand macro="Rfe.svm_ranking" />
    </xml>
    <xml name="Rfe.classifiers">
        <param argument="--classifiers" type="select" multiple="true" optional="false" label="Classifiers" help="Each gives its own signature.">
            <option value="plsda">PLS-DA</option>
            <option value="randomforest">Random forest</option>
            <option value="svm" selected="true">SVM</option>
        </param>
    </xml>
    <xml name="Rfe.bootstraps">
        <param argument="--bootstraps" type="integer" value="50" min="2" max="1000" label="Bootstraps" help="Resamples in each round." />
    </xml>
    <xml name="Rfe.trees">
        <param argument="--trees" type="integer" value="500" min="1" max="5000" label="Trees per forest" help="Bootstraps of few features or many samples need, and get, fewer." />
    </xml>
    <xml name="Rfe.svm_ranking">
        <param argument="--svm-ranking" type="select" label="SVM ranking" help="R biosigner multiplies by the variance, which depends on the units but is steadier on unlogged microarrays.">
            <option value="weight" selected="true">Squared weight</option>
            <option value="variance">Squared weight times variance</option>
        </param>
    </xml>
    <xml name="Splsda">
        <expand macro="Splsda.sparsities" />
        <expand macro="Splsda.max_components" />
    </xml>
    <xml name="Splsda.sparsities">
        <param argument="--sparsities" type="text" value="0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9" optional="false" label="Sparsities to try" help="Comma-separated values of eta. A higher one keeps fewer features.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Splsda.max_components">
        <param argument="--max-components" type="integer" value="5" min="1" max="10" label="Most components" />
    </xml>
    <xml name="Fixed">
        <expand macro="Fixed.features" />
    </xml>
    <xml name="Fixed.features">
        <param argument="--features" type="text" value="" optional="true" label="Features" help="Comma-separated ids or names, as from a paper or another cohort.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Reading">
        <expand macro="Reading.sheet" />
        <expand macro="Reading.block" />
        <expand macro="Reading.first_measure" />
        <expand macro="Reading.last_measure" />
        <expand macro="Reading.id_column" />
        <expand macro="Reading.samples_in" />
        <expand macro="Reading.rt_unit" />
    </xml>
    <xml name="Reading.sheet">
        <param argument="--sheet" type="text" value="" optional="true" label="Sheet" help="The one with the measures, if a workbook has several.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Reading.block">
        <param argument="--block" type="text" value="" optional="true" label="Intensity block" help="Such as Raw abundance or LFQ intensity, if the file has several.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Reading.first_measure">
        <param argument="--first-measure" type="text" value="" optional="true" label="First measure" help="The name of the column, or row, at which the metadata has ended.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Reading.last_measure">
        <param argument="--last-measure" type="text" value="" optional="true" label="Last measure" help="The name of the column, or row, after which more metadata follows.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Reading.id_column">
        <param argument="--id-column" type="text" value="" optional="true" label="Id column" help="The column that names the file's rows. Its repeats get a number.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Reading.samples_in">
        <param argument="--samples-in" type="select" label="Samples are in" help="Automatic goes by the layout, the metadata's ids and the columns' names.">
            <option value="auto" selected="true">Automatic</option>
            <option value="rows">Rows</option>
            <option value="columns">Columns</option>
        </param>
    </xml>
    <xml name="Reading.rt_unit">
        <param argument="--rt-unit" type="select" label="Unit of retention time" help="In the file. Minutes become W4M's seconds. Automatic converts where the file names them.">
            <option value="auto" selected="true">Automatic</option>
            <option value="minutes">Minutes</option>
            <option value="seconds">Seconds</option>
        </param>
    </xml>
    <xml name="ComparedMethods">
        <expand macro="ComparedMethods.methods" />
    </xml>
    <xml name="ComparedMethods.methods">
        <param argument="--methods" type="select" multiple="true" display="checkboxes" optional="true" label="Methods" help="Each runs with its default options.">
            <option value="panel" selected="true">panel: a small, stable panel (recommended)</option>
            <option value="biosigner" selected="true">biosigner: tiers S, A-E with PLS-DA, random forest and SVM</option>
            <option value="anova" selected="true">anova: one test per feature, with covariates and FDR</option>
            <option value="ppea">ppea: predictive-power ranking and the PPEA-PAM model</option>
            <option value="lasso" selected="true">lasso: regression with an L1 penalty</option>
            <option value="elastic-net">elastic-net: regression with L1 and L2 penalties</option>
            <option value="ridge">ridge: regression that ranks, and keeps every feature</option>
            <option value="pam">pam: nearest shrunken centroids</option>
            <option value="vip">vip: a threshold on PLS-DA's variable importance</option>
            <option value="rfe">rfe: recursive feature elimination</option>
            <option value="splsda">splsda: sparse PLS-DA</option>
            <option value="fixed">fixed: a list of features that you bring</option>
        </param>
    </xml>
    <xml name="Simulating">
        <expand macro="Simulating.design" />
        <expand macro="Simulating.outcome" />
        <expand macro="Simulating.classes" />
        <expand macro="Simulating.replicates" />
        <expand macro="Simulating.samples" />
        <expand macro="Simulating.features" />
        <expand macro="Simulating.correlations" />
        <expand macro="Simulating.effects" />
        <expand macro="Simulating.mixings" />
        <expand macro="Simulating.shifted" />
        <expand macro="Simulating.block_share" />
        <expand macro="Simulating.mean_shape" />
        <expand macro="Simulating.effect" />
        <expand macro="Simulating.power" />
        <expand macro="Simulating.max_samples" />
        <expand macro="Simulating.scale" />
    </xml>
    <xml name="Simulating.design">
        <param argument="--design" type="select" label="Question">
            <option value="kirpich" selected="true">Power and false selections on simulated studies</option>
            <option value="sample-size">The smallest study that reaches a wanted power</option>
            <option value="spike-in">A hidden marker added to your own study</option>
        </param>
    </xml>
    <xml name="Simulating.outcome">
        <param argument="--outcome" type="select" label="Kind of outcome" help="Automatic is classes.">
            <option value="auto" selected="true">Automatic</option>
            <option value="classes">Classes</option>
            <option value="continuous">Continuous</option>
            <option value="survival">Survival</option>
        </param>
    </xml>
    <xml name="Simulating.classes">
        <param argument="--classes" type="integer" value="2" min="2" max="10" label="Classes" help="Of equal size. A marker is shifted in one." />
    </xml>
    <xml name="Simulating.replicates">
        <param argument="--replicates" type="integer" value="100" min="2" max="100000" label="Simulated studies" help="For each scenario. More narrow the intervals." />
    </xml>
    <xml name="Simulating.samples">
        <param argument="--samples" type="text" value="10,20,30,50,100" optional="false" label="Sample sizes" help="Comma-separated totals over all classes.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Simulating.features">
        <param argument="--features" type="text" value="205" optional="false" label="Features measured" help="Such as the ions in your data matrix. Several numbers, with commas, are tried in turn.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Simulating.correlations">
        <param argument="--correlations" type="text" value="0.4" optional="false" label="Correlation of related features" help="Between the markers and the features that move with them, such as those of one pathway.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Simulating.effects">
        <param argument="--effects" type="text" value="0.2,0.5,0.8" optional="false" label="Effect sizes" help="The markers' shifts in standard deviations, comma-separated. Each gets a block.">
            <sanitizer sanitize="false" />
            <validator type="empty_field" />
        </param>
    </xml>
    <xml name="Simulating.mixings">
        <param argument="--mixings" type="text" value="" optional="true" label="Elastic-net mixings to sweep" help="Comma-separated, from 0 to 1.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Simulating.shifted">
        <param argument="--shifted" type="integer" value="4" min="1" max="100000" label="True markers" help="How many features really differ, for each effect size." />
    </xml>
    <xml name="Simulating.block_share">
        <param argument="--block-share" type="float" value="0.1707" min="0" max="1" label="Share of related features" help="Those that are correlated with the markers." />
    </xml>
    <xml name="Simulating.mean_shape">
        <param argument="--mean-shape" type="float" value="50.0" min="0.01" max="1000000" label="Evenness of the levels" help="The shape of the gamma that the features' means follow." />
    </xml>
    <xml name="Simulating.effect">
        <param argument="--effect" type="float" value="0.8" min="0.01" max="100" label="Effect size to detect" help="In standard deviations, between the classes or between subjects one standard deviation above and below the mean outcome: 0.5 is modest, 0.8 large." />
    </xml>
    <xml name="Simulating.power">
        <param argument="--power" type="float" value="0.8" min="0.01" max="0.99" label="Wanted power" help="The share of the true markers that a planned study should find." />
    </xml>
    <xml name="Simulating.max_samples">
        <param argument="--max-samples" type="integer" value="1000" min="10" max="20000" label="Largest study to try" help="When planning a sample size." />
    </xml>
    <xml name="Simulating.scale">
        <param argument="--scale" type="select" label="Scale of the intensities" help="Of a study to spike. Auto takes logarithms up to 15 for log10, and larger ones for log2.">
            <option value="auto" selected="true">Auto</option>
            <option value="raw">Raw</option>
            <option value="log10">log10</option>
            <option value="log2">log2</option>
        </param>
    </xml>
    <xml name="SimulatedMethods">
        <expand macro="SimulatedMethods.methods" />
    </xml>
    <xml name="SimulatedMethods.methods">
        <param argument="--methods" type="select" multiple="true" display="checkboxes" optional="true" label="Methods" help="Tick none to get those that suit the question: Panel, for a sample size.">
            <option value="panel">panel: a small, stable panel (recommended)</option>
            <option value="biosigner">biosigner: tiers S, A-E with PLS-DA, random forest and SVM</option>
            <option value="anova">anova: one test per feature, with covariates and FDR</option>
            <option value="ppea">ppea: predictive-power ranking and the PPEA-PAM model</option>
            <option value="lasso">lasso: regression with an L1 penalty</option>
            <option value="elastic-net">elastic-net: regression with L1 and L2 penalties</option>
            <option value="ridge">ridge: regression that ranks, and keeps every feature</option>
            <option value="pam">pam: nearest shrunken centroids</option>
            <option value="vip">vip: a threshold on PLS-DA's variable importance</option>
            <option value="rfe">rfe: recursive feature elimination</option>
            <option value="splsda">splsda: sparse PLS-DA</option>
            <option value="fixed">fixed: a list of features that you bring</option>
            <option value="anova:adjustment=none">anova with no correction for multiple tests</option>
            <option value="anova:fdr=0.2">anova that allows 20% of false discoveries</option>
        </param>
    </xml>
    <xml name="Predicting">
        <expand macro="Predicting.response" />
        <expand macro="Predicting.event" />
        <expand macro="Predicting.case" />
        <expand macro="Predicting.control" />
        <expand macro="Predicting.subject" />
        <expand macro="Predicting.subset" />
        <expand macro="Predicting.align" />
        <expand macro="Predicting.ppm" />
        <expand macro="Predicting.rt_tolerance" />
        <expand macro="Predicting.models" />
    </xml>
    <xml name="Predicting.response">
        <param argument="--response" type="text" value="" optional="true" label="Class column" help="Only if its name differs from the training one.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Predicting.event">
        <param argument="--event" type="text" value="" optional="true" label="Event column" help="Only if its name differs from the training one.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Predicting.case">
        <repeat name="case" title="Case class" help="Only if the new cohort spells it differently. (--case)">
            <param argument="--case" type="text" value="" optional="true" label="Case class" name="level">
                <sanitizer sanitize="false" />
            </param>
        </repeat>
    </xml>
    <xml name="Predicting.control">
        <repeat name="control" title="Control class" help="Only if the new cohort spells it differently. (--control)">
            <param argument="--control" type="text" value="" optional="true" label="Control class" name="level">
                <sanitizer sanitize="false" />
            </param>
        </repeat>
    </xml>
    <xml name="Predicting.subject">
        <param argument="--subject" type="text" value="" optional="true" label="Subject column" help="Only if its name differs from the training one, or there was none.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Predicting.subset">
        <param argument="--subset" type="text" value="" optional="true" label="Subset of the samples" help="As column=value, such as set=train. The others are left out.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Predicting.align">
        <param argument="--align" type="select" label="Align the intensities" help="Automatic corrects a clear shift of the overall level. Aligning each feature assumes about the same share of cases as in training.">
            <option value="auto" selected="true">Automatic</option>
            <option value="none">Not at all</option>
            <option value="level">The overall level</option>
            <option value="features">Each feature</option>
        </param>
    </xml>
    <xml name="Predicting.ppm">
        <param argument="--ppm" type="float" value="30.0" min="0.1" max="10000" label="Largest mass difference, in ppm" help="For matching features by m/z and retention time." />
    </xml>
    <xml name="Predicting.rt_tolerance">
        <param argument="--rt-tolerance" type="float" value="0.0" min="0" max="100000" label="Largest retention time difference" help="After the gradients are aligned, in the new table's unit. At 0, it is learned." />
    </xml>
    <xml name="Predicting.models">
        <param argument="--models" type="text" value="" optional="true" label="Models to apply" help="Comma-separated names. The default is those that were selected.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="Example">
        <expand macro="Example.seed" />
        <expand macro="Example.samples" />
        <expand macro="Example.features" />
        <expand macro="Example.markers" />
        <expand macro="Example.effect" />
        <expand macro="Example.outcome" />
        <expand macro="Example.classes" />
        <expand macro="Example.case_share" />
        <expand macro="Example.paired" />
        <expand macro="Example.confounder" />
        <expand macro="Example.no_signal" />
        <expand macro="Example.shuffle_labels" />
        <expand macro="Example.cohort" />
        <expand macro="Example.new_run" />
    </xml>
    <xml name="Example.seed">
        <param argument="--seed" type="integer" value="123" min="0" max="2147483647" label="Seed" help="The same seed gives the same tables." />
    </xml>
    <xml name="Example.samples">
        <param argument="--samples" type="integer" value="80" min="4" max="18000" label="Samples" help="Cases and controls together. A pool is added for every ten." />
    </xml>
    <xml name="Example.features">
        <param argument="--features" type="integer" value="300" min="1" max="500000" label="Features" help="Each compound gives one to five ions." />
    </xml>
    <xml name="Example.markers">
        <param argument="--markers" type="integer" value="3" min="0" max="1000" label="True markers" help="Compounds that follow the outcome." />
    </xml>
    <xml name="Example.effect">
        <param argument="--effect" type="float" value="1.5" min="0" max="10" label="Effect size" help="The markers' shift, in standard deviations." />
    </xml>
    <xml name="Example.outcome">
        <param argument="--outcome" type="select" label="Kind of outcome" help="Automatic is classes.">
            <option value="auto" selected="true">Automatic</option>
            <option value="classes">Classes</option>
            <option value="continuous">Continuous</option>
            <option value="survival">Survival</option>
        </param>
    </xml>
    <xml name="Example.classes">
        <param argument="--classes" type="integer" value="2" min="2" max="10" label="Classes" help="With more than two, a marker is shifted in one." />
    </xml>
    <xml name="Example.case_share">
        <param argument="--case-share" type="float" value="0.5" min="0.05" max="0.95" label="Share of cases" />
    </xml>
    <xml name="Example.paired">
        <param argument="--paired" type="boolean" checked="false" label="Paired" help="Each subject gives a control and a case sample." />
    </xml>
    <xml name="Example.confounder">
        <param argument="--confounder" type="select" label="Confounder" help="Makes the cases older, or measures them mostly in the second batch.">
            <option value="none" selected="true">None</option>
            <option value="age">Age</option>
            <option value="batch">Batch</option>
        </param>
    </xml>
    <xml name="Example.no_signal">
        <param argument="--no-signal" type="boolean" checked="false" label="No signal" help="No compound differs by class." />
    </xml>
    <xml name="Example.shuffle_labels">
        <param argument="--shuffle-labels" type="boolean" checked="false" label="Shuffle the labels" help="The same study with its classes dealt out at random." />
    </xml>
    <xml name="Example.cohort">
        <param argument="--cohort" type="integer" value="1" min="1" max="1000" label="Cohort" help="Another number gives new samples with the same markers." />
    </xml>
    <xml name="Example.new_run">
        <param argument="--new-run" type="boolean" checked="false" label="Measured in another run" help="Other feature ids, a shorter gradient, a mass offset and a batch effect." />
    </xml>
    <xml name="any_method">
        <conditional name="selector">
            <param name="method" label="Method" type="select">
                <option value="panel" selected="true">panel: a small, stable panel (recommended)</option>
                <option value="biosigner">biosigner: tiers S, A-E with PLS-DA, random forest and SVM</option>
                <option value="anova">anova: one test per feature, with covariates and FDR</option>
                <option value="ppea">ppea: predictive-power ranking and the PPEA-PAM model</option>
                <option value="lasso">lasso: regression with an L1 penalty</option>
                <option value="elastic-net">elastic-net: regression with L1 and L2 penalties</option>
                <option value="ridge">ridge: regression that ranks, and keeps every feature</option>
                <option value="pam">pam: nearest shrunken centroids</option>
                <option value="vip">vip: a threshold on PLS-DA's variable importance</option>
                <option value="rfe">rfe: recursive feature elimination</option>
                <option value="splsda">splsda: sparse PLS-DA</option>
                <option value="fixed">fixed: a list of features that you bring</option>
            </param>
            <when value="panel">
                <expand macro="Panel" />
            </when>
            <when value="biosigner">
                <expand macro="Biosigner" />
            </when>
            <when value="anova">
                <expand macro="Anova" />
            </when>
            <when value="ppea">
                <expand macro="Ppea" />
            </when>
            <when value="lasso">
                <expand macro="Lasso" />
            </when>
            <when value="elastic-net">
                <expand macro="ElasticNet" />
            </when>
            <when value="ridge">
                <expand macro="Ridge" />
            </when>
            <when value="pam">
                <expand macro="Pam" />
            </when>
            <when value="vip">
                <expand macro="Vip" />
            </when>
            <when value="rfe">
                <expand macro="Rfe" />
            </when>
            <when value="splsda">
                <expand macro="Splsda" />
            </when>
            <when value="fixed">
                <expand macro="Fixed" />
            </when>
        </conditional>
    </xml>
    <xml name="method_without_a_tool">
        <conditional name="selector">
            <param name="method" label="Method" type="select">
                <option value="lasso" selected="true">lasso: regression with an L1 penalty</option>
                <option value="elastic-net">elastic-net: regression with L1 and L2 penalties</option>
                <option value="ridge">ridge: regression that ranks, and keeps every feature</option>
                <option value="pam">pam: nearest shrunken centroids</option>
                <option value="vip">vip: a threshold on PLS-DA's variable importance</option>
                <option value="rfe">rfe: recursive feature elimination</option>
                <option value="splsda">splsda: sparse PLS-DA</option>
                <option value="fixed">fixed: a list of features that you bring</option>
            </param>
            <when value="lasso">
                <expand macro="Lasso" />
            </when>
            <when value="elastic-net">
                <expand macro="ElasticNet" />
            </when>
            <when value="ridge">
                <expand macro="Ridge" />
            </when>
            <when value="pam">
                <expand macro="Pam" />
            </when>
            <when value="vip">
                <expand macro="Vip" />
            </when>
            <when value="rfe">
                <expand macro="Rfe" />
            </when>
            <when value="splsda">
                <expand macro="Splsda" />
            </when>
            <when value="fixed">
                <expand macro="Fixed" />
            </when>
        </conditional>
    </xml>
</macros>
