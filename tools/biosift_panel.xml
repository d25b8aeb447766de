<tool id="biosift_panel" name="biosift Panel" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds a small, stable biomarker panel (recommended)</description>
    <macros>
        <import>macros.xml</import>
        <xml name="test_outcome" tokens="study,response,figure">
            <test expect_num_outputs="12">
                <expand macro="test_tables" matrix="@STUDY@_dataMatrix.tsv" samples="@STUDY@_sampleMetadata.tsv"/>
                <expand macro="test_named" response="@RESPONSE@">
                    <yield/>
                </expand>
                <expand macro="test_contents" of="performance">
                    <has_text text="@FIGURE@_low"/>
                    <has_line_matching expression="panel\t[2-5]\tvalidated\t.*"/>
                </expand>
                <expand macro="test_contents" of="signature">
                    <has_line_matching expression="M\d+T605\t.*" n="1"/>
                </expand>
            </test>
        </xml>
    </macros>
    <expand macro="selects" wrapper="biosift_panel"/>
    <inputs>
        <expand macro="study"/>
        <expand macro="Panel.max_features"/>
        <expand macro="selection_sections">
            <expand macro="Panel.group_column"/>
            <expand macro="Panel.max_correlation"/>
            <expand macro="Panel.alpha"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="selection_outputs"/>
    </outputs>
    <tests>
        <!-- One ion of each marker compound, and nothing else. -->
        <test expect_num_outputs="12">
            <expand macro="test_tables"/>
            <expand macro="test_listed"/>
            <expand macro="test_contents" of="signature">
                <has_line_matching expression="M\d+T605\t.*" n="1"/>
                <has_line_matching expression="M\d+T69\t.*" n="1"/>
                <has_line_matching expression="M\d+T518\t.*" n="1"/>
                <has_n_lines n="4"/>
            </expand>
            <expand macro="test_contents" of="performance">
                <has_line_matching expression="panel\t3\tvalidated\t.*"/>
            </expand>
            <output_collection name="single_boxplots" type="list" count="3"/>
        </test>
        <test expect_num_outputs="12">
            <expand macro="test_tables"/>
            <param name="variableMetadata_in" value="variableMetadata.tsv" ftype="tabular"/>
            <expand macro="test_named">
                <param name="covariates" value="age,sex"/>
            </expand>
            <param name="max_features" value="2"/>
            <expand macro="test_folds">
                <param name="permutations" value="9"/>
            </expand>
            <section name="advanced">
                <param name="group_column" value="pcgroup"/>
            </section>
            <expand macro="test_contents" of="performance">
                <has_line_matching expression="panel\t2\tvalidated\t(.*\t)?0\.1\t.*"/>
                <has_line_matching expression="covariates\t.*"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_line line="group_column: pcgroup"/>
            </expand>
        </test>
        <test expect_num_outputs="12">
            <expand macro="test_tables" samples="shuffled_sampleMetadata.tsv"/>
            <expand macro="test_listed"/>
            <expand macro="test_folds"/>
            <expand macro="test_finds_nothing" model="panel"/>
        </test>
        <expand macro="test_outcome" study="classes" response="class" figure="heldout_auc"/>
        <expand macro="test_outcome" study="continuous" response="severity" figure="heldout_r2"/>
        <expand macro="test_outcome" study="survival" response="time" figure="heldout_c_index">
            <param name="event" value="event"/>
        </expand>
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_tables" matrix="sampleMetadata.tsv" samples="dataMatrix.tsv"/>
            <expand macro="test_named"/>
            <expand macro="test_refused" message="The tables seem swapped."/>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Finds a handful of features that predict your classes, a number or survival, and that should come back in the
next cohort. **Start with this tool** if you want one answer.

The data choose the size, up to twelve. A feature enters because it is strong alone, or because it
helps beside the others, and the signature says which. Pure noise gives no panel. The ions of one
compound are one entry, and the others are listed as its substitutes. With covariates, it selects what
adds to them. The model is a short formula, whose weights the report prints, and a figure shows what each
further feature buys.

.. image:: static/images/biosift_panel.png
   :alt: Boxplots of a panel of three features
   :width: 540

@HELP_CHOICE@
@HELP_INPUTS@
@HELP_OUTPUTS@
    ]]></help>
    <citations>
        <citation type="doi">10.2202/1544-6115.1730</citation>
        <citation type="doi">10.1214/09-AOS716</citation>
    </citations>
</tool>
