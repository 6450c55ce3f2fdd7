<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shaderstat" tests="7" failures="3" errors="0">
<testsuite name="shaderstat" tests="7" failures="3" errors="0">
<testcase classname="shaderstat" name="the results can be judged"></testcase>
<testcase classname="shaderstat" name="lost shaders (limit 0)"><failure message="lost shaders: 1 of 8 rows; limit 0">FAIL: lost shaders: 1 of 8 rows; limit 0
    shaders/water/4.shader_test FS: not in the after side's results</failure></testcase>
<testcase classname="shaderstat" name="total instructions (limit 0.1%)"><failure message="total instructions: 1595 -&gt; 1621 (+1.63%); limit 0.1%">FAIL: total instructions: 1595 -&gt; 1621 (+1.63%); limit 0.1%
    shaders/water/2.shader_test CS: 50 -&gt; 190 (+280.00%)
    shaders/water/1.shader_test VS: 33 -&gt; 35 (+6.06%)</failure></testcase>
<testcase classname="shaderstat" name="total spills (limit 1%)"><system-out>ok: total spills: 12 -&gt; 9 (-25.00%); limit 1%</system-out></testcase>
<testcase classname="shaderstat" name="total fills (limit 1%)"><system-out>ok: total fills: 30 -&gt; 30 (0%); limit 1%</system-out></testcase>
<testcase classname="shaderstat" name="total threads (limit 2%)"><system-out>ok: total threads: 18 -&gt; 26 (+44.44%); limit 2%</system-out></testcase>
<testcase classname="shaderstat" name="instructions by shader (limit 50% and 50)"><failure message="instructions by shader: 1 row over the limit; limit 50% and 50">FAIL: instructions by shader: 1 row over the limit; limit 50% and 50
    shaders/water/2.shader_test CS: 50 -&gt; 190 (+280.00%)</failure></testcase>
<system-out>gate: FAIL: 3 of 6 rules broken
waived: new shaders in * (1 row): They compile now.
not checked: miscompiled shaders, since the after side ran without --verify
coverage: 7 of 9 rows compared (77.7%); 1 lost, 1 gained
6 of 7 rows changed, in a corpus of 2 applications. 1 LOST and 1 GAINED are in no total. There are too few applications for an interval, which needs 5.
    instructions: 1595 -&gt; 1621 (+1.63%); no interval; one application, `water`, makes 100% of the rise; without it the change is -7.66%
    threads: 18 -&gt; 26 (+44.44%); no interval; one application, `sky`, makes 62% of the rise; without it the change is +23.08%
    loops: 1 -&gt; 0 (-100.00%); no interval; one application, `water`, makes 100% of the fall; without it the change is 0%; the geometric mean leaves out 1 change from or to zero
    spills: 12 -&gt; 9 (-25.00%); no interval; one application, `sky`, makes 100% of the fall; without it the change is 0%</system-out>
</testsuite>
</testsuites>
