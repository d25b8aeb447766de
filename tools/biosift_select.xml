<tool id="biosift_select" name="biosift Select" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>features with lasso, elastic net, ridge, PAM, VIP, RFE or sparse PLS-DA</description>
    <macros>
        <import>macros.xml</import>
        <xml name="quick_method" tokens="method">
            <expand macro="test_tables"/>
            <expand macro="test_listed"/>
            <conditional name="selector">
                <param name="method" value="@METHOD@"/>
                <yield/>
            </conditional>
            <expand macro="test_folds"/>
            <section name="advanced">
                <param name="max_boxplots" value="1"/>
            </section>
        </xml>
    </macros>
    <expand macro="selects" wrapper="biosift_select"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="method_without_a_tool"/>
        <expand macro="selection_sections"/>
    </inputs>
    <outputs>
        <expand macro="selection_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="lasso">
                <param name="penalty_rule" value="1se"/>
            </expand>
            <expand macro="test_finds_a_marker" model="lasso"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select lasso .*--penalty-rule 1se"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="elastic-net">
                <param name="mixing" value="0.8"/>
            </expand>
            <expand macro="test_finds_a_marker" model="elastic_net"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select elastic-net .*--mixing 0.8"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="ridge"/>
            <expand macro="test_finds_a_marker" model="ridge"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select ridge .*--folds 3"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="pam"/>
            <expand macro="test_finds_a_marker" model="pam"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select pam .*--folds 3"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="vip">
                <param name="threshold" value="1.5"/>
            </expand>
            <expand macro="test_finds_a_marker" model="vip"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select vip .*--threshold 1.5"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="rfe">
                <param name="classifiers" value="plsda,svm"/>
                <param name="bootstraps" value="10"/>
            </expand>
            <expand macro="test_finds_a_marker" model="rfe_plsda"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select rfe .*--classifiers plsda,svm --bootstraps 10"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="quick_method" method="splsda">
                <param name="sparsities" value="0.5,0.9"/>
            </expand>
            <expand macro="test_finds_a_marker" model="splsda"/>
            <expand macro="test_contents" of="information">
                <has_text_matching expression="biosift select splsda .*--sparsities 0.5,0.9"/>
            </expand>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Runs one of the usual multivariate selectors. Use **lasso** or **elastic net** when
accuracy matters and the signature's size does not, and the others to repeat a published analysis.

=========== ===================================================================================
lasso       Regression with an L1 penalty. Of correlated features, it tends to keep one.
elastic-net With L1 and L2 penalties. It keeps correlated features together.
ridge       Ranks and predicts, but keeps every feature.
pam         Nearest shrunken centroids.
fixed       Fits and validates a list of features that you bring, as from a paper.
vip         The features whose importance in a PLS-DA passes a threshold. This selects some
            features even from noise, so read the verdict.
rfe         Recursive feature elimination with PLS-DA, random forest or SVM.
splsda      Sparse PLS-DA.
=========== ===================================================================================

.. image:: static/images/biosift_select.png
   :alt: The tuning curve of the lasso
   :width: 480

The figure ``tuning``, above, shows how the method chose its size. Its own statistic, such as
``_lasso_coef`` or ``_vip_score``, is added to variableMetadata.

@HELP_CHOICE@
@HELP_INPUTS@
@HELP_OUTPUTS@
    ]]></help>
    <citations>
        <citation type="doi">10.18637/jss.v033.i01</citation>
        <expand macro="cite_pam"/>
        <citation type="doi">10.1016/S0169-7439(01)00155-1</citation>
        <citation type="doi">10.1023/A:1012487302797</citation>
        <citation type="doi">10.1111/j.1467-9868.2009.00723.x</citation>
        <expand macro="cite_kirpich"/>
    </citations>
</tool>
