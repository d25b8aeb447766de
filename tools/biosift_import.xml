<tool id="biosift_import" name="biosift Import" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>turns an export or a spreadsheet into W4M's three tables</description>
    <macros>
        <import>macros.xml</import>
        <token name="@IMPORTED@">@SET_STUDY@Imported ${study}</token>
    </macros>
    <expand macro="runs" wrapper="biosift_import">
        <edam_operation>operation_3434</edam_operation>
    </expand>
    <inputs>
        <!-- Any datatype: Galaxy takes a semicolon csv for txt, and UTF-16 for binary. -->
        <param name="dataMatrix_in" type="data" format="data" label="File with the measures" help="As your program or spreadsheet saved it, whatever datatype Galaxy gave it."/>
        <param name="sampleMetadata_in" type="data" format="data" optional="true" label="Sample metadata" help="A row for each sample. Needed if the file above has no classes."/>
        <param name="variableMetadata_in" type="data" format="data" optional="true" label="Variable metadata" help="A row for each feature, if its annotations are in a file of their own. For a MetaboLights MAF, its a_ file."/>
        <section name="reading" title="If a message asks">
            <expand macro="Reading"/>
        </section>
    </inputs>
    <outputs>
        <data name="information" format="txt" from_work_dir="out/information.txt" label="@IMPORTED@: information"/>
        <expand macro="table" name="variableMetadata_out" file="variableMetadata" prefix="@IMPORTED@"/>
        <expand macro="table" name="sampleMetadata_out" file="sampleMetadata" prefix="@IMPORTED@"/>
        <expand macro="table" name="dataMatrix_out" file="dataMatrix" prefix="@IMPORTED@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="dataMatrix_in" value="export_utf16.txt" ftype="binary"/>
            <param name="sampleMetadata_in" value="sampleMetadata.csv" ftype="csv"/>
            <section name="reading">
                <param name="block" value="Peak area"/>
            </section>
            <expand macro="test_contents" of="dataMatrix_out">
                <has_n_lines n="6"/>
                <has_n_columns n="45"/>
            </expand>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_line line="variableMetadata&#9;mz&#9;rt"/>
            </expand>
            <assert_stdout>
                <has_text text="Read an MZmine feature list: 44 samples, 5 features, 2 classes in 'class'."/>
            </assert_stdout>
        </test>
        <test expect_num_outputs="4">
            <param name="dataMatrix_in" value="export.xlsx" ftype="xlsx"/>
            <expand macro="test_contents" of="sampleMetadata_out">
                <has_line_matching expression="S\d+\tsample\tcase\t.*" n="20"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_text text="Sheet 'areas': the measures; 'design': sampleMetadata."/>
            </expand>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="dataMatrix_in" value="export_utf16.txt" ftype="binary"/>
            <expand macro="test_refused" message="'Intensity block' (under 'If a message asks'): 'Peak area', 'Peak height'"/>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Reads a file as an instrument's software, a repository or a spreadsheet wrote it, and writes W4M's three
tables. Upload the file with *Auto-detect*: tabs, commas, semicolons, UTF-16 and workbooks all work.

.. image:: static/images/biosift_import.png
   :alt: One sheet, split into three tables
   :width: 480

It knows the exports of **MetaboAnalyst**, **MS-DIAL**, **MZmine** and GNPS, **xcms** and CAMERA,
**Progenesis**, **Compound Discoverer**, **Biocrates**, **MaxQuant**, **DIA-NN** and **Olink** (long), the
files of **MetaboLights** (MAF), **Metabolomics Workbench** (mwTab) and **mzTab-M**, and your own
tables, with samples in rows or in columns.

With a MAF, choose the ``s_`` file as *Sample metadata* and the ``a_`` file as *Variable metadata*.

A file may allow several readings: it has two sheets or blocks of intensities, or does not show where
the metadata ends. The job then stops, and its message lists the choices. Run it again with your choice
under *If a message asks*.

Place in a W4M workflow
-----------------------

Upload → **this tool** → biosift Panel, or any W4M tool

Reading the outputs
-------------------

information
    Check this first: the layout, the numbers of samples, features and classes, and where every other
    column went.

dataMatrix
    The file's values, with features in rows. A word such as ``<LOD`` becomes ``NA``.

sampleMetadata
    What the file and your metadata say of each sample, with W4M's ``sampleType``, ``batch`` and
    ``injectionOrder`` where they are known.

variableMetadata
    The annotations, with W4M's ``mz``, and ``rt`` in seconds.
    ]]></help>
    <citations>
        <expand macro="cite_rinaudo"/>
    </citations>
</tool>
