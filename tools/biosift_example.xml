<tool id="biosift_example" name="biosift Example" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>makes a simulated LC-MS study with known markers</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="runs" wrapper="biosift_example">
        <edam_operation>operation_2426</edam_operation>
    </expand>
    <inputs>
        <param name="study_name" type="text" value="example" optional="false" label="Name of the study" help="It starts the outputs' names, to tell several studies apart.">
            <!-- The name never reaches a shell. -->
            <sanitizer sanitize="false"/>
            <validator type="empty_field"/>
        </param>
        <expand macro="Example.outcome"/>
        <expand macro="Example.samples"/>
        <expand macro="Example.features"/>
        <expand macro="Example.markers"/>
        <expand macro="Example.effect"/>
        <section name="design" title="Design, pitfalls and seed">
            <expand macro="Example.cohort"/>
            <expand macro="Example.new_run"/>
            <expand macro="Example.confounder"/>
            <expand macro="Example.shuffle_labels"/>
            <expand macro="Example.no_signal"/>
            <expand macro="Example.paired"/>
            <expand macro="Example.case_share"/>
            <expand macro="Example.classes"/>
            <expand macro="Example.seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="information" format="txt" from_work_dir="out/information.txt" label="${study_name} information"/>
        <data name="variableMetadata_out" format="tabular" from_work_dir="out/variableMetadata.tsv" label="${study_name} variableMetadata"/>
        <data name="sampleMetadata_out" format="tabular" from_work_dir="out/sampleMetadata.tsv" label="${study_name} sampleMetadata"/>
        <data name="dataMatrix_out" format="tabular" from_work_dir="out/dataMatrix.tsv" label="${study_name} dataMatrix"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <expand macro="test_contents" of="dataMatrix_out">
                <has_n_lines n="301"/>
                <has_n_columns n="89"/>
            </expand>
            <expand macro="test_contents" of="sampleMetadata_out">
                <has_line_matching expression="S\d+\tsample\tcase\t.*" n="40"/>
            </expand>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_line_matching expression=".*\tmarker\t-?1\.5" min="3"/>
            </expand>
        </test>
        <test expect_num_outputs="4">
            <param name="samples" value="20"/>
            <param name="features" value="30"/>
            <section name="design">
                <param name="cohort" value="2"/>
                <param name="no_signal" value="true"/>
                <param name="paired" value="true"/>
            </section>
            <expand macro="test_contents" of="sampleMetadata_out">
                <has_line_matching expression="C2_S\d+\tsample\t\w+\tC2_P01\t.*" n="2"/>
            </expand>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_n_lines n="31"/>
                <not_has_text text="marker"/>
            </expand>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="samples" value="21"/>
            <section name="design">
                <param name="paired" value="true"/>
            </section>
            <expand macro="test_refused" message="'Paired' (under 'Design, pitfalls and seed') needs an even number of 'Samples'"/>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Writes a simulated LC-MS study as W4M's three tables. It has log-normal intensities, several
correlated ions for each compound, missing low values, pools, two batches, age and sex. Use it to try
the other tools, to test a workflow, or to teach: you know which features are the true markers.

.. image:: static/images/biosift_example.png
   :alt: A PCA of the example study's markers
   :width: 480

The seed fixes the compounds and the markers. Change only the **cohort** to get new people from the
same population, for biosift Predict. **Shuffle the labels** or add a **confounder** to see how the
selectors report those pitfalls.

Place in a W4M workflow
-----------------------

**This tool** stands in for xcms, CAMERA and batch correction → biosift Panel, or any W4M tool

Reading the outputs
-------------------

dataMatrix
    Raw intensities, with gaps where a value was too low to detect.

sampleMetadata
    The class column is ``class``. Pools have none.

variableMetadata
    ``truth`` is ``marker`` for the ions that differ by class, ``age`` or ``sex`` for those that follow
    these, and else ``none``. Ions of one compound share a ``pcgroup``.

information
    Every parameter, and the equivalent command line.
    ]]></help>
    <citations>
        <expand macro="cite_rinaudo"/>
    </citations>
</tool>
