<tool id="biosift_biosigner" name="biosift Biosigner" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds a molecular signature with PLS-DA, random forest and SVM</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="selects" wrapper="biosift_biosigner"/>
    <inputs>
        <expand macro="study"/>
        <section name="biosigner" title="Classifiers, bootstraps, tiers and threshold">
            <expand macro="Biosigner.classifiers"/>
            <expand macro="Biosigner.bootstraps"/>
            <expand macro="Biosigner.tier"/>
            <expand macro="Biosigner.alpha"/>
        </section>
        <expand macro="selection_sections">
            <expand macro="Biosigner.trees"/>
            <expand macro="Biosigner.svm_ranking"/>
            <expand macro="Biosigner.shuffles"/>
            <expand macro="Biosigner.fixed_ranks"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="selection_outputs">
            <data name="tiers" format="png" from_work_dir="out/tiers.png" label="@ON@: tiers"/>
        </expand>
    </outputs>
    <tests>
        <!-- The three classifiers, and every output. -->
        <test expect_num_outputs="13">
            <expand macro="test_tables"/>
            <param name="variableMetadata_in" value="variableMetadata.tsv" ftype="tabular"/>
            <expand macro="test_listed"/>
            <expand macro="test_folds"/>
            <section name="advanced">
                <param name="trees" value="50"/>
            </section>
            <expand macro="test_finds_a_marker" model="biosigner_plsda"/>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_text text="true_effect"/>
                <has_text text="class_biosigner_sig"/>
                <has_text text="class_biosigner_rank"/>
                <has_text text="class_biosigner_freq"/>
                <has_text text="class_biosign_plsda"/>
                <has_text text="class_biosign_forest"/>
                <has_text text="class_biosign_svm"/>
                <has_text text="class_tier_S"/>
                <has_n_lines n="61"/>
            </expand>
            <expand macro="test_contents" of="sampleMetadata_out">
                <has_text text="class_biosigner_randomforest_prediction"/>
                <has_line_matching expression="QC01\tpool\t.*\tNA"/>
            </expand>
            <expand macro="test_contents" of="model">
                <has_json_property_with_text property="method" text="biosigner"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_line line="trees: 50"/>
            </expand>
            <expand macro="test_contents" of="tiers">
                <has_image_width min="300"/>
            </expand>
            <expand macro="test_contents" of="boxplots">
                <has_image_width min="300"/>
            </expand>
            <output name="report" ftype="pdf">
                <assert_contents>
                    <has_size min="50000"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list">
                <expand macro="test_picture" name="roc"/>
            </output_collection>
            <output_collection name="details" type="list" count="9">
                <element name="confounders">
                    <assert_contents>
                        <has_line_matching expression="age\tnumeric\t.*"/>
                    </assert_contents>
                </element>
            </output_collection>
            <assert_stdout>
                <has_text_matching expression="\AValidated: \d+ features?"/>
                <has_text_matching expression="biosigner selected \d+ features? to tell case from control"/>
                <not_has_text text="The outputs are in"/>
            </assert_stdout>
        </test>
        <!-- The options of W4M's tool, and a csv file. -->
        <test expect_num_outputs="13">
            <param name="dataMatrix_in" value="dataMatrix.tsv" ftype="tsv"/>
            <param name="sampleMetadata_in" value="sampleMetadata.csv" ftype="csv"/>
            <expand macro="test_named"/>
            <section name="biosigner">
                <param name="classifiers" value="plsda"/>
                <param name="bootstraps" value="20"/>
                <param name="tier" value="SA"/>
                <param name="alpha" value="0.1"/>
            </section>
            <expand macro="test_folds" folds="0">
                <param name="seed" value="7"/>
            </expand>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_text text="class_biosign_plsda"/>
                <has_text text="class_tier_SA"/>
                <has_line_matching expression="@MARKER@\t1\t(.*\t)?[SA]\t(.*\t)?plsda(\t.*)?"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_text text="--classifiers plsda --bootstraps 20 --alpha 0.1 --tier SA --folds 0 --seed 7"/>
            </expand>
        </test>
        <test expect_num_outputs="13">
            <expand macro="test_tables" samples="shuffled_sampleMetadata.tsv"/>
            <expand macro="test_listed"/>
            <section name="biosigner">
                <param name="classifiers" value="plsda"/>
            </section>
            <expand macro="test_folds"/>
            <expand macro="test_finds_nothing" model="biosigner_plsda"/>
            <expand macro="test_contents" of="tiers">
                <has_image_width min="100"/>
            </expand>
            <output_collection name="figures" type="list" count="0"/>
        </test>
        <!-- The dropdown is left on the id column. -->
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_tables"/>
            <expand macro="test_listed" position="1"/>
            <expand macro="test_refused" message="Column 1 holds the samples' ids. As 'Class column', choose one of: 'sampleType', 'class',"/>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Runs the biosigner algorithm (Rinaudo et al. 2016) on two classes. For each classifier, it ranks the
features over bootstraps, keeps those whose shuffling lowers the accuracy, and repeats until nothing
more is removed. Tier **S** passed every round and is the signature. Tier **A** passed all but the
last, and so on down to **E**.

Use it when you need the published W4M method. It takes the options of W4M's Biosigner tool and
writes the same tier column, and it also measures the signature on samples that it has not seen.

.. image:: static/images/biosift_biosigner.png
   :alt: The tier of each feature with each classifier
   :width: 380

The **tiers** output, above, shows each feature's tier with each classifier. The same letters are in
the ``_biosign_plsda``, ``_biosign_forest`` and ``_biosign_svm`` columns of variableMetadata. Of
several correlated ions, each classifier may keep another, and so may another seed.

@HELP_CHOICE@
@HELP_INPUTS@
@HELP_OUTPUTS@
    ]]></help>
    <citations>
        <expand macro="cite_rinaudo"/>
    </citations>
</tool>
