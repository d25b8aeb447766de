<tool id="biosift_predict" name="biosift Predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the classes of new samples with a saved model</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="runs" wrapper="biosift_predict">
        <edam_operation>operation_2423</edam_operation>
        <edam_operation>operation_2428</edam_operation>
    </expand>
    <inputs>
        <param argument="--model" type="data" format="json" label="Model" help="The model output of a biosift selector."/>
        <expand macro="data_matrix"/>
        <param name="sampleMetadata_in" type="data" format="tabular,tsv,csv" optional="true" label="Sample metadata" help="If it has the class column, the predictions are scored against it."/>
        <param name="variableMetadata_in" type="data" format="tabular,tsv,csv" optional="true" label="Variable metadata" help="Give it if this cohort was processed on its own: its names, or m/z and retention times, find the model's features under their new ids."/>
        <param argument="--mapping" type="data" format="tabular,tsv,csv" optional="true" label="Mapping table" help="Overrides the automatic matching. Two columns: the model's ids, and the new ones."/>
        <section name="samples" title="Classes, samples, matching and models">
            <expand macro="Predicting"/>
            <expand macro="Naming"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="shared_outputs" prefix="@PREDICTED@">
            <expand macro="table" name="sampleMetadata_out" file="sampleMetadata" prefix="@PREDICTED@"/>
            <expand macro="table" name="performance" file="performance" prefix="@PREDICTED@">
                <filter>sampleMetadata_in</filter>
            </expand>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="model" value="model.json" ftype="json"/>
            <expand macro="test_tables" matrix="cohort2_dataMatrix.tsv" samples="cohort2_sampleMetadata.tsv"/>
            <expand macro="test_contents" of="performance">
                <has_line_matching expression="panel\t3\tvalidated\t0\.9.*"/>
            </expand>
            <expand macro="test_contents" of="sampleMetadata_out">
                <has_text text="injectionOrder"/>
                <has_text text="class_panel_score"/>
                <has_text text="class_panel_prediction"/>
                <has_line_matching expression="\w+\tsample\t(case|control)\t.*\t\1" min="36"/>
            </expand>
            <output_collection name="figures" type="list" count="5">
                <expand macro="test_picture" name="roc"/>
            </output_collection>
        </test>
        <!-- Another run: other ids, gradient and level. -->
        <test expect_num_outputs="7">
            <param name="model" value="model.json" ftype="json"/>
            <expand macro="test_tables" matrix="run2_dataMatrix.tsv" samples="cohort2_sampleMetadata.tsv"/>
            <param name="variableMetadata_in" value="run2_variableMetadata.tsv" ftype="tabular"/>
            <expand macro="test_contents" of="performance">
                <has_line_matching expression="panel\t3\tvalidated\t(0\.9|1).*"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_text text="3 matched by m/z and retention time"/>
            </expand>
        </test>
        <!-- Other feature ids, and no labels. -->
        <test expect_num_outputs="6">
            <param name="model" value="model.json" ftype="json"/>
            <param name="dataMatrix_in" value="cohort2_renamed_dataMatrix.tsv" ftype="tabular"/>
            <param name="mapping" value="mapping.tsv" ftype="tabular"/>
            <expand macro="test_contents" of="sampleMetadata_out">
                <has_line_matching expression="C2_S\d+\t[-.e\d]+\t(case|control)" n="40"/>
            </expand>
            <output_collection name="figures" type="list" count="0"/>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="model" value="model.json" ftype="json"/>
            <param name="dataMatrix_in" value="cohort2_renamed_dataMatrix.tsv" ftype="tabular"/>
            <expand macro="test_refused" message="dataMatrix has no values for 3 features of the model"/>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Applies the **model** output of any biosift selector to new samples, without refitting. If their
classes are known, it measures the signature on them, which is the strongest test that it can have.

.. image:: static/images/biosift_predict.png
   :alt: Scores of the new samples by their true class
   :width: 480

Place in a W4M workflow
-----------------------

biosift Panel, or another selector, on the first cohort → **this tool** on the second

Give the whole matrix, with its variable metadata. Features are found by id, then by name, then by m/z
and retention time, even on another gradient. A substitute stands in for an absent one, and the report
says what that costs. A shift of the overall level is corrected. If the features are still on another
scale, the samples are only ranked, until you align each feature.

Reading the outputs
-------------------

report
    Start here: how many samples fell into each class, and how often that was right.

sampleMetadata
    Yours, with each model's ``_score`` and ``_prediction``. A high score speaks for the case.

performance
    Balanced accuracy, AUC, sensitivity, specificity and predictive values, with 95% intervals. It
    needs sample metadata, and is empty if no sample has a known class.

matches, effects
    Among the detailed tables: what stood for each feature, and its effect in both cohorts.

@HELP_SHARED_OUTPUTS@
    ]]></help>
    <citations>
        <expand macro="cite_rinaudo"/>
    </citations>
</tool>
