<tool id="biosift_compare" name="biosift Compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>selection methods on the same folds</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="selects" wrapper="biosift_compare"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="ComparedMethods"/>
        <expand macro="tuned_methods"/>
        <expand macro="Naming"/>
        <expand macro="samples_section"/>
        <expand macro="validation_section"/>
    </inputs>
    <outputs>
        <expand macro="shared_outputs">
            <expand macro="table" name="variableMetadata_out" file="variableMetadata"/>
            <expand macro="table" name="performance" file="performance"/>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <expand macro="test_tables"/>
            <expand macro="test_listed"/>
            <expand macro="test_folds"/>
            <expand macro="test_contents" of="performance">
                <has_line_matching expression="(panel|biosigner_plsda|anova|lasso)\t\d+\tvalidated\t.*" n="4"/>
            </expand>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_text text="class_compare_count"/>
                <has_line_matching expression="@MARKER@\t.*\t[34]"/>
            </expand>
            <output_collection name="figures" type="list" count="6">
                <expand macro="test_picture" name="accuracy_stability"/>
            </output_collection>
            <output_collection name="details" type="list" count="5">
                <element name="differences">
                    <assert_contents>
                        <has_text text="accuracy_difference_low"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- Every method with options, and one of them ticked as well. -->
        <test expect_num_outputs="7">
            <expand macro="test_tables"/>
            <expand macro="test_named"/>
            <param name="methods" value="vip"/>
            <expand macro="test_tuned" method="panel">
                <param name="max_features" value="2"/>
            </expand>
            <expand macro="test_tuned" method="biosigner">
                <param name="classifiers" value="plsda,svm"/>
                <param name="bootstraps" value="10"/>
                <param name="fixed_ranks" value="true"/>
            </expand>
            <expand macro="test_tuned" method="anova">
                <param name="fdr" value="0.2"/>
            </expand>
            <expand macro="test_tuned" method="ppea">
                <param name="max_draws" value="500"/>
            </expand>
            <expand macro="test_tuned" method="lasso">
                <param name="penalty_rule" value="1se"/>
            </expand>
            <expand macro="test_tuned" method="elastic-net">
                <param name="mixing" value="0.8"/>
            </expand>
            <expand macro="test_tuned" method="ridge"/>
            <expand macro="test_tuned" method="pam"/>
            <expand macro="test_tuned" method="vip">
                <param name="threshold" value="1.5"/>
            </expand>
            <expand macro="test_tuned" method="rfe">
                <param name="bootstraps" value="5"/>
            </expand>
            <expand macro="test_tuned" method="splsda">
                <param name="sparsities" value="0.5,0.9"/>
            </expand>
            <expand macro="test_folds"/>
            <expand macro="test_contents" of="performance">
                <has_line_matching expression="panel\t2\tvalidated\t.*"/>
                <has_line_matching expression="vip_threshold_1.5\t9\tvalidated\t.*"/>
                <has_n_lines n="14"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_line line="methods: vip,panel:max-features=2,biosigner:classifiers=plsda+svm:bootstraps=10:fixed-ranks=True,anova:fdr=0.2,ppea:max-draws=500,lasso:penalty-rule=1se,elastic-net:mixing=0.8,ridge,pam,vip:threshold=1.5,rfe:bootstraps=5,splsda:sparsities=0.5+0.9"/>
            </expand>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_tables"/>
            <expand macro="test_listed"/>
            <param name="methods" value_json="null"/>
            <expand macro="test_refused" message="'Methods' needs at least one value."/>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Answers "which method suits my data?". It repeats each method's whole selection on the same folds of a
two-class study, and compares held-out accuracy, signature size, stability and time. A method scores
the same here as in its own tool. Tick methods to run them with their defaults, or insert a method to
set its options.

.. image:: static/images/biosift_compare.png
   :alt: Accuracy against stability for several methods
   :width: 480

@HELP_CHOICE@
@HELP_INPUTS@

Reading the outputs
-------------------

report
    Start here. It recommends one model, weighing accuracy, stability and size. In
    the figure above, top right is best. The winner's own score is optimistic, because it was picked
    for that score: run its own tool, and confirm the model on another cohort with biosift Predict.

performance
    A row for each model, with its size, verdict, held-out accuracy, stability and time.

variableMetadata
    Yours, with each method's ``_sig``, ``_rank`` and ``_freq`` columns. ``_compare_count`` is the
    number of methods that chose the feature.

@HELP_SHARED_OUTPUTS@

Among the detailed tables, ``differences`` compares each pair of models with an interval, and
``overlap`` counts the features that they share.
    ]]></help>
    <citations>
        <expand macro="cite_rinaudo"/>
        <citation type="doi">10.1023/A:1024068626366</citation>
    </citations>
</tool>
