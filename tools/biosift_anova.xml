<tool id="biosift_anova" name="biosift ANOVA" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests every feature, with covariates and false discovery control</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="selects" wrapper="biosift_anova">
        <edam_operation>operation_2238</edam_operation>
    </expand>
    <inputs>
        <expand macro="study"/>
        <expand macro="Anova"/>
        <expand macro="selection_sections"/>
    </inputs>
    <outputs>
        <expand macro="selection_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="12">
            <expand macro="test_tables"/>
            <expand macro="test_listed">
                <param name="covariate_positions" value="5,6"/>
            </expand>
            <expand macro="test_folds"/>
            <expand macro="test_finds_a_marker" model="anova">
                <has_line_matching expression="anova_with_covariates\t9\tvalidated\t1\t.*"/>
            </expand>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_text text="class_anova_p"/>
                <has_text text="class_anova_fdr"/>
                <has_text text="class_anova_dif"/>
                <has_line_matching expression="@MARKER@\t1\t.*" n="9"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_line line="covariates: age,sex"/>
            </expand>
            <output_collection name="figures" type="list">
                <expand macro="test_picture" name="volcano"/>
            </output_collection>
        </test>
        <test expect_num_outputs="12">
            <expand macro="test_tables" matrix="paired_dataMatrix.tsv" samples="paired_sampleMetadata.tsv"/>
            <expand macro="test_listed">
                <param name="subject_position" value="4"/>
            </expand>
            <param name="test" value="wilcoxon"/>
            <param name="adjustment" value="holm"/>
            <expand macro="test_folds"/>
            <section name="advanced">
                <param name="max_boxplots" value="2"/>
            </section>
            <expand macro="test_finds_a_marker" model="anova"/>
            <expand macro="test_contents" of="information">
                <has_text text="--subject subject --test wilcoxon --adjustment holm"/>
            </expand>
            <output_collection name="single_boxplots" type="list" count="2"/>
        </test>
        <!-- Three classes are screened. -->
        <test expect_num_outputs="12">
            <expand macro="test_tables" matrix="awkward_dataMatrix.tsv" samples="awkward_sampleMetadata.tsv"/>
            <expand macro="test_listed" position="2"/>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_text text="β group_anova_sig"/>
                <has_line_matching expression="(.?5'-AMP.?|β-alanine|449\.1/327)\t1\t.*" n="3"/>
            </expand>
            <assert_stdout>
                <has_text_matching expression="selected 9 features .*the 3 classes of β group"/>
            </assert_stdout>
        </test>
        <!-- Awkward labels arrive as they were typed. -->
        <test expect_num_outputs="12">
            <expand macro="test_tables" matrix="awkward_dataMatrix.tsv" samples="awkward_sampleMetadata.tsv"/>
            <expand macro="test_named" response="β group"/>
            <section name="samples">
                <repeat name="case">
                    <param name="level" value="BMI&gt;30"/>
                </repeat>
                <repeat name="control">
                    <param name="level" value="a;rm x"/>
                </repeat>
                <repeat name="control">
                    <param name="level" value="β, 5'"/>
                </repeat>
            </section>
            <expand macro="test_folds"/>
            <expand macro="test_contents" of="signature">
                <has_line_matching expression="β-alanine\t(.*\t)?BMI&gt;30\t.?a;rm x\+β, 5'.?\t(.*\t)?up\t.*"/>
            </expand>
            <output_collection name="single_boxplots" type="list" count="9">
                <expand macro="test_picture" name="03_5_-AMP"/>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Tests each feature on its own, and selects those that pass a threshold after a correction for
multiple tests. The linear model adjusts for covariates and treats subjects as blocks. Rank tests and
paired tests are there too.

Use it to list **every** feature that differs, such as for pathway analysis; to adjust for age, BMI
or batch; or on a very small study, as it needs only two samples in each class. With fewer than five
subjects in a class, it screens and does not validate. Of more than two classes it also says which differ.

.. image:: static/images/biosift_anova.png
   :alt: A volcano plot
   :width: 480

variableMetadata gets the raw p-value (``_anova_p``), the corrected one (``_anova_fdr``) and case minus
control (``_anova_dif``). Among the figures, ``volcano`` shows effect against evidence, and
``p_values`` is flat when nothing differs.

@HELP_CHOICE@
@HELP_INPUTS@
@HELP_OUTPUTS@
    ]]></help>
    <citations>
        <expand macro="cite_kirpich"/>
        <citation type="doi">10.1111/j.2517-6161.1995.tb02031.x</citation>
    </citations>
</tool>
