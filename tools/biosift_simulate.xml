<tool id="biosift_simulate" name="biosift Simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>studies, to plan a sample size or measure power</description>
    <macros>
        <import>macros.xml</import>
        <xml name="blocks_section">
            <expand macro="Simulating.outcome"/>
            <section name="blocks" title="Assumptions about the markers">
                <expand macro="Simulating.classes"/>
                <expand macro="Simulating.shifted"/>
                <expand macro="Simulating.correlations"/>
                <expand macro="Simulating.block_share"/>
                <expand macro="Simulating.mean_shape"/>
            </section>
        </xml>
        <xml name="test_spike_in">
            <conditional name="question">
                <param name="design" value="spike-in"/>
                <expand macro="test_tables"/>
                <yield/>
            </conditional>
            <param name="methods" value="anova:adjustment=none"/>
            <param name="replicates" value="20"/>
            <expand macro="test_contents" of="simulation">
                <has_line_matching expression="\d+\tanova\t40\t.*\tsensitivity\tNA\t(1|0\.[89]\d*)\t.*\t20"/>
                <has_line_matching expression="\d+\tanova\t40\t.*\tspecificity\tNA\t0\.9\d*\t.*"/>
            </expand>
        </xml>
    </macros>
    <expand macro="runs" wrapper="biosift_simulate">
        <edam_operation>operation_2426</edam_operation>
        <edam_operation>operation_2238</edam_operation>
    </expand>
    <inputs>
        <conditional name="question">
            <param argument="--design" type="select" label="Question">
                <option value="sample-size" selected="true">How many samples do I need?</option>
                <option value="kirpich">What would studies of given sizes find, rightly and wrongly?</option>
                <option value="spike-in">Would a weak marker be found in my own study?</option>
            </param>
            <when value="sample-size">
                <expand macro="Simulating.effect"/>
                <expand macro="Simulating.features"/>
                <expand macro="Simulating.power"/>
                <expand macro="Simulating.max_samples"/>
                <expand macro="blocks_section"/>
            </when>
            <when value="kirpich">
                <expand macro="Simulating.samples"/>
                <expand macro="Simulating.features"/>
                <expand macro="Simulating.effects"/>
                <expand macro="blocks_section"/>
            </when>
            <when value="spike-in">
                <expand macro="study"/>
                <expand macro="Simulating.scale"/>
                <expand macro="samples_section"/>
            </when>
        </conditional>
        <expand macro="SimulatedMethods"/>
        <expand macro="tuned_methods"/>
        <expand macro="Simulating.replicates"/>
        <section name="advanced" title="Advanced options">
            <expand macro="Simulating.mixings"/>
            <expand macro="Seeded"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="shared_outputs" prefix="@SIMULATED@">
            <expand macro="table" name="simulation" file="simulation" prefix="@SIMULATED@"/>
            <expand macro="table" name="sample_size" file="sample_size" prefix="@SIMULATED@">
                <filter>question['design'] == 'sample-size'</filter>
            </expand>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <conditional name="question">
                <param name="design" value="kirpich"/>
                <param name="samples" value="20,100"/>
                <param name="effects" value="0.8"/>
            </conditional>
            <param name="methods" value="anova:adjustment=none"/>
            <expand macro="test_tuned" method="lasso">
                <param name="penalty_rule" value="1se"/>
            </expand>
            <param name="replicates" value="20"/>
            <section name="advanced">
                <param name="mixings" value="0.5"/>
            </section>
            <!-- The t test's exact power is 0.98 here, and its Type I error is 0.05. -->
            <expand macro="test_contents" of="simulation">
                <has_line_matching expression="\d+\tanova\t100\t205\t0.4\tpower\t0.8\t(1|0\.9\d*)\t.*"/>
                <has_line_matching expression="\d+\tanova\t100\t205\t0.4\ttype_i_error\tNA\t0\.0[45]\d*\t.*"/>
                <has_line_matching expression="\d+\t(lasso|elastic_net)\t20\t205\t0.4\tpower\t.*" n="2"/>
            </expand>
            <output_collection name="figures" type="list">
                <expand macro="test_picture" name="power_0.8_p205_rho0.4"/>
            </output_collection>
        </test>
        <test expect_num_outputs="7">
            <conditional name="question">
                <param name="design" value="sample-size"/>
                <param name="effect" value="1.0"/>
            </conditional>
            <param name="methods" value="anova:adjustment=none"/>
            <!-- The t test needs exactly 34 samples. -->
            <expand macro="test_contents" of="sample_size">
                <has_line_matching expression="\d+\tanova\t205\t0.4\t1\t3[0-8]\t.*"/>
            </expand>
        </test>
        <test expect_num_outputs="6">
            <expand macro="test_spike_in">
                <expand macro="test_listed"/>
            </expand>
        </test>
        <test expect_num_outputs="6">
            <expand macro="test_spike_in">
                <expand macro="test_named"/>
            </expand>
        </test>
    </tests>
    <help><![CDATA[
What it does
------------

Runs selectors on many studies whose truth is known, and counts what they find. It answers one of
three questions.

How many samples do I need?
    Use this **before** you collect samples. Say how large a difference you want to detect, and among
    how many features. The answer is one number: the smallest study in which biosift Panel finds the
    wanted share of the true markers. The report lists what it assumes, and says why if no study is
    large enough. Tick other methods to plan for those instead.

    The effect size is the difference between the class means in standard deviations, on the log scale.
    The ``effect_size`` column of a pilot's signature is one, but it overstates the effect, because the
    feature was picked for it.

What would studies of given sizes find, rightly and wrongly?
    Two equal groups, with sets of correlated features of which a few differ (Kirpich et al. 2018).
    Give lists of sample sizes, feature counts and effects to get a grid.

Would a weak marker be found in my own study?
    Removes the features that differ, adds one marker that is just too weak for a univariate test, and
    counts how often each method finds it (Rinaudo et al. 2016). Use it at the end of a W4M workflow,
    on the tables that you would give to a selector.

The time grows with the simulated studies, the scenarios and the methods. biosigner, RFE and PPEA are
far slower than the others, so try them on few studies first.

.. image:: static/images/biosift_simulate.png
   :alt: Power against the sample size
   :width: 480

@HELP_CHOICE@

Reading the outputs
-------------------

report
    Start here: the answer in a sentence, then the figures.

simulation
    A row for each method, scenario and measure, with a 95% Monte Carlo interval. ``power`` is the share
    of true markers found, ``type_i_error`` the share of noise selected, and
    ``false_discovery_proportion`` the share of a selection that is not a marker.

sample_size
    For the first question: the samples needed, both groups together. It is NA if the largest
    study was not enough.

@HELP_SHARED_OUTPUTS@
    ]]></help>
    <citations>
        <expand macro="cite_kirpich"/>
        <expand macro="cite_rinaudo"/>
    </citations>
</tool>
