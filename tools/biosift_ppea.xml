<tool id="biosift_ppea" name="biosift PPEA" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>ranks features by their predictive power</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="selects" wrapper="biosift_ppea"/>
    <inputs>
        <expand macro="study"/>
        <section name="prefilter" title="Pre-filter">
            <expand macro="Ppea.min_mean"/>
            <expand macro="Ppea.min_fold_change"/>
            <expand macro="Ppea.max_p"/>
        </section>
        <expand macro="selection_sections">
            <expand macro="Ppea.max_draws"/>
            <expand macro="Ppea.max_error"/>
            <expand macro="Ppea.credit"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="selection_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="12">
            <expand macro="test_tables"/>
            <expand macro="test_listed"/>
            <expand macro="test_folds"/>
            <section name="advanced">
                <param name="max_draws" value="2000"/>
            </section>
            <expand macro="test_finds_a_marker" model="ppea"/>
            <expand macro="test_contents" of="variableMetadata_out">
                <has_text text="class_ppea_power"/>
            </expand>
            <output_collection name="figures" type="list">
                <expand macro="test_picture" name="ppea_convergence"/>
            </output_collection>
        </test>
        <!-- The paper's pre-filter, on raw intensities. -->
        <test expect_num_outputs="12">
            <expand macro="test_tables"/>
            <conditional name="columns">
                <param name="choose_by" value="name"/>
                <param name="response" value="class"/>
            </conditional>
            <section name="prefilter">
                <param name="min_fold_change" value="1.5"/>
                <param name="max_p" value="0.05"/>
            </section>
            <expand macro="test_folds" folds="0"/>
            <section name="advanced">
                <param name="max_draws" value="2000"/>
            </section>
            <expand macro="test_contents" of="signature">
                <has_line_matching expression="@MARKER@\t1\t.*"/>
            </expand>
            <expand macro="test_contents" of="information">
                <has_text text="--min-fold-change 1.5 --max-p 0.05"/>
            </expand>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Runs the predictive power estimation algorithm (Liu et al. 2011) on two classes. It draws small sets
of features and samples many thousands of times, and fits nearest shrunken centroids (PAM) to each.
A feature's **predictive power** is the share of its draws that predicted the other samples well.
The signature is a PAM model on the top of that ranking.

Use it for a ranking when the signals are strong. With weak ones, few draws succeed and the signature
is often empty. The pre-filter is repeated in each fold, so it does not bias the validation.

.. image:: static/images/biosift_ppea.png
   :alt: Predictive power of the features
   :width: 480

The ``_ppea_power`` column of variableMetadata holds the power. The figure ``ppea_convergence`` shows
whether the ranking had settled; if it had not, allow more draws.

@HELP_CHOICE@
@HELP_INPUTS@
@HELP_OUTPUTS@
    ]]></help>
    <citations>
        <citation type="doi">10.1371/journal.pone.0024233</citation>
        <expand macro="cite_pam"/>
    </citations>
</tool>
