<macros>
    <import>options.xml</import>
    <import>history.xml</import>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>

    <!-- The head of every tool -->

    <xml name="runs" tokens="wrapper">
        <edam_topics>
            <edam_topic>topic_3172</edam_topic>
            <edam_topic>topic_3360</edam_topic>
            <edam_topic>topic_3474</edam_topic>
        </edam_topics>
        <edam_operations>
            <yield/>
        </edam_operations>
        <creator>
            <organization name="The biosift contributors"/>
        </creator>
        <requirements>
            <requirement type="package" version="3.13">python</requirement>
            <requirement type="package" version="0.3.3">anyascii</requirement>
            <requirement type="package" version="4.15.0">beautifulsoup4</requirement>
            <requirement type="package" version="4.2.0">filelock</requirement>
            <requirement type="package" version="1.6.0">joblib</requirement>
            <requirement type="package" version="3.11.2">matplotlib-base</requirement>
            <requirement type="package" version="0.22.0">msgspec</requirement>
            <requirement type="package" version="0.68.0">numba</requirement>
            <requirement type="package" version="2.5.4">numpy</requirement>
            <requirement type="package" version="3.0.6">pandas</requirement>
            <requirement type="package" version="12.3.0">pillow</requirement>
            <requirement type="package" version="5.13.0">pypdfium2</requirement>
            <requirement type="package" version="0.20220715.0">pypng</requirement>
            <requirement type="package" version="0.6.1">python-calamine</requirement>
            <requirement type="package" version="1.8.0">python-isal</requirement>
            <requirement type="package" version="5.0.1">reportlab</requirement>
            <requirement type="package" version="1.18.1">scipy</requirement>
            <requirement type="package" version="3.7.0">threadpoolctl</requirement>
            <requirement type="package" version="4.70.1">tqdm</requirement>
            <requirement type="package" version="2.1.0">xopen</requirement>
        </requirements>
        <required_files>
            <include path="wrappers/@WRAPPER@.py"/>
            <include path="wrappers/labels/@WRAPPER@.json"/>
            <!-- Here * also matches /, so this is the whole package. -->
            <include path="biosift/*.py" type="glob"/>
        </required_files>
        <version_command>PYTHONPATH='$__tool_directory__' python -m biosift --version</version_command>
        <command detect_errors="exit_code" oom_exit_code="3"><![CDATA[
PYTHONPATH='$__tool_directory__' python '$__tool_directory__/wrappers/@WRAPPER@.py' '$form' '$history' out
        ]]></command>
        <configfiles>
            <inputs name="form" data_style="paths"/>
            <expand macro="history_file"/>
        </configfiles>
    </xml>
    <xml name="selects" tokens="wrapper">
        <expand macro="runs" wrapper="@WRAPPER@">
            <edam_operation>operation_3936</edam_operation>
            <edam_operation>operation_2990</edam_operation>
            <edam_operation>operation_2428</edam_operation>
            <yield/>
        </expand>
    </xml>

    <!-- Parts of forms. Each field is generated, in options.xml. -->

    <xml name="data_matrix">
        <param name="dataMatrix_in" type="data" format="tabular,tsv,csv" label="Data matrix" help="dataMatrix: a row for each feature and a column for each sample. For an export or a workbook, or if your file is not in this list, run biosift Import first."/>
    </xml>
    <xml name="study">
        <expand macro="data_matrix"/>
        <param name="sampleMetadata_in" type="data" format="tabular,tsv,csv" label="Sample metadata" help="sampleMetadata: a row for each sample, with a column of classes or another outcome. If yours is not in this list, run biosift Import first."/>
        <param name="variableMetadata_in" type="data" format="tabular,tsv,csv" optional="true" label="Variable metadata" help="variableMetadata: a row for each feature. Give it to keep your annotations beside the results."/>
        <conditional name="columns">
            <param name="choose_by" type="select" label="Choose the columns" help="Of the sample metadata. Workflows and collections need names, because a list remembers only the position of a column. Choose names if you may extract a workflow from this history.">
                <option value="list" selected="true">From a list</option>
                <option value="name">By name</option>
            </param>
            <when value="list">
                <param name="response_position" type="data_column" data_ref="sampleMetadata_in" use_header_names="true" label="Class column" help="The column to explain: classes, numbers, or the times of an event. It cannot be the first, which holds the ids."/>
                <param name="event_position" type="data_column" data_ref="sampleMetadata_in" use_header_names="true" optional="true" label="Event column" help="For survival only: whether the event happened, as 1/0, dead/alive or TRUE/FALSE."/>
                <param name="subject_position" type="data_column" data_ref="sampleMetadata_in" use_header_names="true" optional="true" label="Subject column" help="For replicates or pairs: samples that share this value stay on one side of every split. Left empty, replicates are looked for; the first column says that there are none."/>
                <param name="covariate_positions" type="data_column" data_ref="sampleMetadata_in" use_header_names="true" optional="true" multiple="true" label="Covariate columns" help="Such as age and BMI. Each signature is compared with a model of these alone."/>
            </when>
            <when value="name">
                <expand macro="Contrast.response"/>
                <expand macro="Contrast.event"/>
                <expand macro="Contrast.subject"/>
                <expand macro="Contrast.covariates"/>
            </when>
        </conditional>
        <expand macro="Preprocessing.log"/>
    </xml>
    <xml name="samples_section">
        <section name="samples" title="Classes, samples and preparation">
            <expand macro="Contrast.outcome"/>
            <expand macro="Contrast.case"/>
            <expand macro="Contrast.control"/>
            <expand macro="Contrast.subset"/>
            <expand macro="Preprocessing.zeros"/>
            <expand macro="Preprocessing.impute"/>
            <expand macro="Preprocessing.normalise"/>
            <expand macro="Preprocessing.max_pool_cv"/>
            <expand macro="Preprocessing.failed_samples"/>
        </section>
    </xml>
    <xml name="validation_section">
        <section name="validation" title="Validation and seed">
            <expand macro="Checking"/>
            <expand macro="Seeded"/>
        </section>
    </xml>
    <xml name="selection_sections">
        <expand macro="Naming"/>
        <expand macro="samples_section"/>
        <expand macro="validation_section"/>
        <section name="advanced" title="Advanced options">
            <yield/>
            <expand macro="Plotting"/>
        </section>
    </xml>
    <xml name="tuned_methods">
        <repeat name="tuned_methods" title="Method with your own options" help="These run as well as the ticked ones. A method may come several times.">
            <expand macro="any_method"/>
        </repeat>
    </xml>

    <!-- Outputs -->

    <xml name="table" tokens="name,file" token_prefix="@ON@">
        <data name="@NAME@" format="tabular" from_work_dir="out/@FILE@.tsv" label="@PREFIX@: @FILE@">
            <yield/>
        </data>
    </xml>
    <xml name="shared_outputs" token_prefix="@ON@">
        <collection name="figures" type="list" label="@PREFIX@: figures">
            <discover_datasets directory="out/figures" pattern="(?P&lt;designation&gt;.+)\.png" format="png"/>
        </collection>
        <collection name="vector_figures" type="list" label="@PREFIX@: vector figures">
            <discover_datasets directory="out/figures" pattern="(?P&lt;designation&gt;.+)\.pdf" format="pdf"/>
            <discover_datasets directory="out" pattern="(?:out/)?(?P&lt;designation&gt;boxplots|tiers)\.pdf" format="pdf"/>
        </collection>
        <collection name="details" type="list" label="@PREFIX@: detailed tables">
            <!-- Pulsar before 0.15.13 matches the pattern against the path with its folder. -->
            <discover_datasets directory="out" pattern="(?:out/)?(?P&lt;designation&gt;characteristics|flow|settings|confounders|confusion|quality|sizes|assay|matches|effects|differences|overlap|plotted.*)\.tsv" format="tabular"/>
        </collection>
        <data name="information" format="txt" from_work_dir="out/information.txt" label="@PREFIX@: information"/>
        <yield/>
        <data name="report" format="pdf" from_work_dir="out/report.pdf" label="@PREFIX@: report"/>
    </xml>
    <xml name="selection_outputs">
        <expand macro="shared_outputs">
            <collection name="single_boxplots" type="list" label="@ON@: single boxplots">
                <discover_datasets directory="out/boxplots" pattern="(?P&lt;designation&gt;.+)\.png" format="png"/>
            </collection>
            <data name="model" format="json" from_work_dir="out/model.json" label="@ON@: model"/>
            <expand macro="table" name="sampleMetadata_out" file="sampleMetadata"/>
            <expand macro="table" name="variableMetadata_out" file="variableMetadata"/>
            <expand macro="table" name="performance" file="performance"/>
            <expand macro="table" name="signature" file="signature"/>
            <yield/>
            <data name="boxplots" format="png" from_work_dir="out/boxplots.png" label="@ON@: boxplots"/>
        </expand>
    </xml>

    <!-- Parts of tests. The study has three marker compounds, with nine ions in all. -->

    <token name="@MARKER@">(M123T605|M14[12]T605|M163T605|M36[78]T69|M388T69|M49[23]T518)</token>
    <xml name="test_tables" token_matrix="dataMatrix.tsv" token_samples="sampleMetadata.tsv">
        <param name="dataMatrix_in" value="@MATRIX@" ftype="tabular"/>
        <param name="sampleMetadata_in" value="@SAMPLES@" ftype="tabular"/>
    </xml>
    <xml name="test_listed" token_position="3">
        <conditional name="columns">
            <param name="choose_by" value="list"/>
            <param name="response_position" value="@POSITION@"/>
            <yield/>
        </conditional>
    </xml>
    <xml name="test_named" token_response="class">
        <conditional name="columns">
            <param name="choose_by" value="name"/>
            <param name="response" value="@RESPONSE@"/>
            <yield/>
        </conditional>
    </xml>
    <xml name="test_folds" token_folds="3">
        <section name="validation">
            <param name="folds" value="@FOLDS@"/>
            <yield/>
        </section>
    </xml>
    <xml name="test_tuned" tokens="method">
        <repeat name="tuned_methods">
            <conditional name="selector">
                <param name="method" value="@METHOD@"/>
                <yield/>
            </conditional>
        </repeat>
    </xml>
    <xml name="test_contents" tokens="of">
        <output name="@OF@">
            <assert_contents>
                <yield/>
            </assert_contents>
        </output>
    </xml>
    <xml name="test_finds_a_marker" tokens="model">
        <expand macro="test_contents" of="signature">
            <has_line_matching expression="@MARKER@\t1\t.*"/>
        </expand>
        <expand macro="test_contents" of="performance">
            <has_line_matching expression="@MODEL@\t[1-9]\d*\tvalidated\t.*"/>
            <yield/>
        </expand>
    </xml>
    <xml name="test_finds_nothing" tokens="model">
        <expand macro="test_contents" of="signature">
            <has_n_lines n="1"/>
        </expand>
        <expand macro="test_contents" of="performance">
            <has_line_matching expression="@MODEL@\t0\tempty\t.*"/>
        </expand>
        <expand macro="test_contents" of="variableMetadata_out">
            <has_line_matching expression="M\w+\t0\t.*" n="60"/>
        </expand>
        <expand macro="test_contents" of="boxplots">
            <has_image_width min="100"/>
        </expand>
        <output_collection name="single_boxplots" type="list" count="0"/>
        <assert_stdout>
            <has_text text="found no features"/>
        </assert_stdout>
    </xml>
    <xml name="test_picture" tokens="name">
        <element name="@NAME@" ftype="png">
            <assert_contents>
                <has_image_width min="300"/>
            </assert_contents>
        </element>
    </xml>
    <xml name="test_refused" tokens="message">
        <assert_stderr>
            <has_text text="@MESSAGE@"/>
            <!-- After any line of Galaxy's own: a shortened message if it is long, and the whole one. -->
            <has_text_matching expression="\A(Fatal error: Exit code 2 \(\)\n)?([^\n]+\n\n)?[^\n]+\s*\Z"/>
            <not_has_text text="--"/>
        </assert_stderr>
    </xml>

    <!-- Parts of help -->

    <token name="@HELP_CHOICE@"><![CDATA[
Which selector?
---------------

=================================================================== ===========================
You want                                                            Use
=================================================================== ===========================
A small signature that comes back in the next cohort (recommended)  biosift Panel
Every differing feature; a tiny study                               biosift ANOVA
The published W4M method, with its tiers                            biosift Biosigner
The best accuracy, when the signature's size does not matter        biosift Select: lasso or
                                                                    elastic net
A ranking, when the signals are strong                              biosift PPEA
To see which suits your data                                        biosift Compare
=================================================================== ===========================
]]></token>
    <token name="@HELP_INPUTS@"><![CDATA[
Place in a W4M workflow
-----------------------

xcms and CAMERA → Batch correction → Quality Metrics → Generic Filter → **this tool** → Generic
Filter, annotation, biosift Predict

The outcome may be two or more classes, or a number. For survival, choose the times and an event column.
Biosigner, PPEA and RFE take two classes only.

Give W4M's three tables; biosift Import makes them from an export or a spreadsheet.
Galaxy fills each field with the newest dataset, so check them all. Pools,
blanks and samples without a class are left out of the analysis and kept in the outputs. Raw
intensities are logged, and zeros and gaps dealt with, unasked; the report says how. For urine, choose
a normalisation. Do not filter the features by class beforehand, such as by a t test: the validation could not see that step, and its accuracy would be too high.
]]></token>
    <token name="@HELP_SHARED_OUTPUTS@"><![CDATA[
figures, vector figures, detailed tables
    The report's figures as PNG files and as PDF files for a journal, and the numbers behind them,
    such as the cohort's characteristics, the confusion table and each sample's quality.

information
    What was read, left out and assumed; every parameter; the equivalent command line.
]]></token>
    <token name="@HELP_OUTPUTS@"><![CDATA[
Reading the outputs
-------------------

report
    Start here. Its first page says what was found, in whom, and whether to trust it. It ends with
    methods and results paragraphs, and with the checklist that journals ask for.

boxplots, single boxplots
    The selected features by class, together and one by one. Each point is a sample. More than
    twelve features are shown together as a heat map.

signature
    A row for each selected feature: direction, fold change and q-value, the share of folds that
    selected it, and correlated substitutes, of which one may be easier to identify.

performance
    A row for each model. The whole selection is repeated without some samples, which are then
    predicted: report these ``heldout`` figures, never the ``apparent`` ones. The ``verdict`` is
    ``validated`` when it clearly beats chance, and ``confounded`` when it does so, but not beyond the
    samples' overall level, a batch, the injection order or your covariates. Otherwise it is
    ``not_validated``, ``empty``, or ``unchecked`` without folds.

variableMetadata
    Yours, with columns added. ``<class column>_<method>_sig`` is 1 for a selected feature and 0
    otherwise, so Generic Filter keeps the signature when it removes values lower than 1. ``_rank``
    is 1 for the best feature, and ``_freq`` is the share of folds that selected it.

sampleMetadata
    Yours, with each sample's fold, held-out score and predicted class.

model
    Give it to biosift Predict, with a new cohort.

@HELP_SHARED_OUTPUTS@

Finding nothing is a result: the job is green, and the report says what to try.
]]></token>

    <xml name="cite_rinaudo">
        <citation type="doi">10.3389/fmolb.2016.00026</citation>
    </xml>
    <xml name="cite_kirpich">
        <citation type="doi">10.1371/journal.pone.0197910</citation>
    </xml>
    <xml name="cite_pam">
        <citation type="doi">10.1073/pnas.082099299</citation>
    </xml>
</macros>
