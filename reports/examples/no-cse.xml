<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shaderstat" tests="21" failures="9" errors="0">
<testsuite name="shaderstat" tests="21" failures="9" errors="0">
<testcase classname="shaderstat" name="the results can be judged"></testcase>
<testcase classname="shaderstat.v3d" name="v3d: lost shaders (limit 0)"><system-out>ok: v3d: lost shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total instructions (limit 0.1%)"><failure message="v3d: total instructions: 72693 -&gt; 75542 (+3.92%); limit 0.1%">FAIL: v3d: total instructions: 72693 -&gt; 75542 (+3.92%); limit 0.1%
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 807 -&gt; 1138 (+41.02%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 1092 -&gt; 1411 (+29.21%)
    starter/particles/simulate-smoke.wgsl MESA_SHADER_COMPUTE: 1060 -&gt; 1377 (+29.91%)
    starter/deferred/occlusion-horizons-2.wgsl MESA_SHADER_FRAGMENT: 181 -&gt; 448 (+147.51%)
    starter/sky/clouds-detailed.wgsl MESA_SHADER_FRAGMENT: 264 -&gt; 504 (+90.91%)
    and 147 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total cycles (limit 0.5%)"><failure message="v3d: total cycles: 2540529 -&gt; 2635496 (+3.74%); limit 0.5%">FAIL: v3d: total cycles: 2540529 -&gt; 2635496 (+3.74%); limit 0.5%
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 15917 -&gt; 74024 (+365.06%)
    starter/tracing/fields-blobs.wgsl MESA_SHADER_FRAGMENT: 8862 -&gt; 35335 (+298.72%)
    starter/deferred/reflections-glossy.wgsl MESA_SHADER_FRAGMENT: 43198 -&gt; 48585 (+12.47%)
    starter/sky/atmosphere-shafts.wgsl MESA_SHADER_FRAGMENT: 11539 -&gt; 16221 (+40.58%)
    starter/terrain/ground-8-layers-height.wgsl MESA_SHADER_FRAGMENT: 933 -&gt; 4657 (+399.14%)
    and 144 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total sfu-stalls (limit 0.5% and 0.1% of instructions)"><system-out>ok: v3d: total sfu-stalls: 106 -&gt; 113 (+6.60%); limit 0.5% and 0.1% of instructions</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total spills (limit 1%)"><system-out>ok: v3d: total spills: 143 -&gt; 135 (-5.59%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total fills (limit 1%)"><system-out>ok: v3d: total fills: 155 -&gt; 145 (-6.45%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total threads (limit 2%)"><system-out>ok: v3d: total threads: 810 -&gt; 812 (+0.25%); limit 2%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: instructions by shader (limit 50% and 50)"><failure message="v3d: instructions by shader: 5 rows over the limit; limit 50% and 50">FAIL: v3d: instructions by shader: 5 rows over the limit; limit 50% and 50
    starter/deferred/occlusion-horizons-2.wgsl MESA_SHADER_FRAGMENT: 181 -&gt; 448 (+147.51%)
    starter/sky/clouds-detailed.wgsl MESA_SHADER_FRAGMENT: 264 -&gt; 504 (+90.91%)
    starter/terrain/ground-distant.wgsl MESA_SHADER_FRAGMENT: 237 -&gt; 356 (+50.21%)
    starter/post/bloom-first.wgsl MESA_SHADER_FRAGMENT: 213 -&gt; 326 (+53.05%)
    starter/post/bloom-down.wgsl MESA_SHADER_FRAGMENT: 149 -&gt; 232 (+55.70%)</failure></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: lost shaders (limit 0)"><system-out>ok: bifrost: lost shaders: 0 of 266 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total instructions (limit 0.1%)"><failure message="bifrost: total instructions: 69253 -&gt; 76721 (+10.78%); limit 0.1%">FAIL: bifrost: total instructions: 69253 -&gt; 76721 (+10.78%); limit 0.1%
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 367 -&gt; 1016 (+176.84%)
    starter/post/neighbourhood-painterly-5.wgsl MESA_SHADER_FRAGMENT: 204 -&gt; 691 (+238.73%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 525 -&gt; 963 (+83.43%)
    starter/post/neighbourhood-lanczos.wgsl MESA_SHADER_FRAGMENT: 341 -&gt; 764 (+124.05%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 761 -&gt; 1158 (+52.17%)
    and 189 more</failure></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total cycles (limit 0.5%)"><failure message="bifrost: total cycles: 5760.67 -&gt; 5986.42 (+3.92%); limit 0.5%">FAIL: bifrost: total cycles: 5760.67 -&gt; 5986.42 (+3.92%); limit 0.5%
    starter/characters/skinning-face-8-bones-moving.wgsl MESA_SHADER_POSITION: 46 -&gt; 76 (+65.22%)
    starter/characters/skinning-face.wgsl MESA_SHADER_VARYING: 36 -&gt; 64 (+77.78%)
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 10.541667 -&gt; 24.583333 (+133.20%)
    starter/characters/skinning-face.wgsl MESA_SHADER_POSITION: 18 -&gt; 32 (+77.78%)
    starter/characters/skinning-dual-quaternion-morphs.wgsl MESA_SHADER_VARYING: 30 -&gt; 42 (+40.00%)
    and 109 more</failure></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total spills (limit 1%)"><system-out>ok: bifrost: total spills: 59 -&gt; 56 (-5.08%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total fills (limit 1%)"><system-out>ok: bifrost: total fills: 49 -&gt; 48 (-2.04%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total threads (limit 2%)"><system-out>ok: bifrost: total threads: 491 -&gt; 499 (+1.63%); limit 2%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: instructions by shader (limit 50% and 50)"><failure message="bifrost: instructions by shader: 7 rows over the limit; limit 50% and 50">FAIL: bifrost: instructions by shader: 7 rows over the limit; limit 50% and 50
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 367 -&gt; 1016 (+176.84%)
    starter/post/neighbourhood-painterly-5.wgsl MESA_SHADER_FRAGMENT: 204 -&gt; 691 (+238.73%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 525 -&gt; 963 (+83.43%)
    starter/post/neighbourhood-lanczos.wgsl MESA_SHADER_FRAGMENT: 341 -&gt; 764 (+124.05%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 761 -&gt; 1158 (+52.17%)
    and 2 more</failure></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: lost shaders (limit 0)"><system-out>ok: maxwell: lost shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: total instructions (limit 0.1%)"><failure message="maxwell: total instructions: 69274 -&gt; 76741 (+10.78%); limit 0.1%">FAIL: maxwell: total instructions: 69274 -&gt; 76741 (+10.78%); limit 0.1%
    starter/tracing/fields-blobs-shadowed.wgsl FS: 385 -&gt; 1028 (+167.01%)
    starter/post/neighbourhood-painterly-5.wgsl FS: 206 -&gt; 716 (+247.57%)
    starter/post/neighbourhood-lanczos.wgsl FS: 337 -&gt; 777 (+130.56%)
    starter/compute/sort-pairs.wgsl CS: 525 -&gt; 963 (+83.43%)
    starter/compute/sort-keys.wgsl CS: 761 -&gt; 1158 (+52.17%)
    and 179 more</failure></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: total cycles (limit 0.5%)"><failure message="maxwell: total cycles: 4717758 -&gt; 4976102 (+5.48%); limit 0.5%">FAIL: maxwell: total cycles: 4717758 -&gt; 4976102 (+5.48%); limit 0.5%
    starter/sky/harmonics-5-bands.wgsl CS: 334050 -&gt; 383040 (+14.67%)
    starter/sky/harmonics-3-bands.wgsl CS: 192697 -&gt; 238248 (+23.64%)
    starter/sky/clouds-procedural.wgsl FS: 64242 -&gt; 92266 (+43.62%)
    starter/tracing/paths-materials.wgsl CS: 403542 -&gt; 426785 (+5.76%)
    starter/compute/convolve-depthwise-5x5.wgsl CS: 312248 -&gt; 335264 (+7.37%)
    and 159 more</failure></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: total local (limit 1%)"><system-out>ok: maxwell: total local: 4420 -&gt; 4120 (-6.79%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: instructions by shader (limit 50% and 50)"><failure message="maxwell: instructions by shader: 7 rows over the limit; limit 50% and 50">FAIL: maxwell: instructions by shader: 7 rows over the limit; limit 50% and 50
    starter/tracing/fields-blobs-shadowed.wgsl FS: 385 -&gt; 1028 (+167.01%)
    starter/post/neighbourhood-painterly-5.wgsl FS: 206 -&gt; 716 (+247.57%)
    starter/post/neighbourhood-lanczos.wgsl FS: 337 -&gt; 777 (+130.56%)
    starter/compute/sort-pairs.wgsl CS: 525 -&gt; 963 (+83.43%)
    starter/compute/sort-keys.wgsl CS: 761 -&gt; 1158 (+52.17%)
    and 2 more</failure></testcase>
<system-out>gate: FAIL: 9 of 20 rules broken
not checked: miscompiled shaders, since the after side ran without --verify
coverage: v3d: 228 of 228 rows compared (100%)
coverage: bifrost: 266 of 266 rows compared (100%)
coverage: maxwell: 228 of 228 rows compared (100%)
v3d: 195 of 228 rows changed, in a corpus of 11 applications. In 14 rows, the code changed but no count did.
    instructions: 72693 -&gt; 75542 (+3.92%); inconclusive
    threads: 810 -&gt; 812 (+0.25%); inconclusive; 2 shaders make 66% of the rise
    loops: 256 -&gt; 285 (+11.33%); inconclusive; 5 shaders make 56% of the rise; the geometric mean leaves out 9 changes from or to zero
    uniforms: 12688 -&gt; 12820 (+1.04%); inconclusive; 4 shaders make 52% of the rise
    max-temps: 6110 -&gt; 5999 (-1.82%); inconclusive
    spills: 143 -&gt; 135 (-5.59%); no interval; 2 shaders make 75% of the fall; too few applications for an interval, which needs 5: only 2 had shaders where this metric is not zero; the geometric mean leaves out 1 change from or to zero
    fills: 155 -&gt; 145 (-6.45%); no interval; one application, `characters`, makes 60% of the fall; without it the change is -2.80%; 1 shader makes 60% of the fall; too few applications for an interval, which needs 5: only 2 had shaders where this metric is not zero; the geometric mean leaves out 1 change from or to zero
    sfu-stalls: 106 -&gt; 113 (+6.60%); inconclusive; 3 shaders make 53% of the rise; the geometric mean leaves out 18 changes from or to zero
    cycles: 2540529 -&gt; 2635496 (+3.74%); HURT; one application, `tracing`, makes 68% of the rise; without it the change is +0.37%; 2 shaders make 62% of the rise
bifrost: 211 of 266 rows changed, in a corpus of 11 applications. In 5 rows, the code changed but no count did.
    instructions: 69253 -&gt; 76721 (+10.78%); HURT
    tuples: 47000 -&gt; 50819 (+8.13%); HURT
    clauses: 11925 -&gt; 12530 (+5.07%); inconclusive
    cycles: 5760.67 -&gt; 5986.42 (+3.92%); inconclusive
    arith: 1812.17 -&gt; 1983 (+9.43%); HURT
    texture: 464 -&gt; 504 (+8.62%); HURT; one application, `post`, makes 61% of the rise; without it the change is +4.67%; 4 shaders make 59% of the rise
    ldst: 4948 -&gt; 5042 (+1.90%); inconclusive; one application, `characters`, makes 55% of the rise; without it the change is -0.05%; the geometric mean leaves out 5 changes from or to zero
    quadwords: 43849 -&gt; 48105 (+9.71%); HURT
    threads: 491 -&gt; 499 (+1.63%); inconclusive; one application, `forward`, makes 62% of the rise; without it the change is +0.69%; 5 shaders make 62% of the rise
    loops: 224 -&gt; 218 (-2.68%); inconclusive; one application, `tracing`, makes 66% of the fall; without it the change is 0%; 1 shader makes 60% of the fall; the geometric mean leaves out 5 changes from or to zero
    spills: 59 -&gt; 56 (-5.08%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 2 shaders make 66% of the fall; too few applications for an interval, which needs 5: only 1 had shaders where this metric is not zero
    fills: 49 -&gt; 48 (-2.04%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 1 shader makes 100% of the fall; too few applications for an interval, which needs 5: only 1 had shaders where this metric is not zero
maxwell: 196 of 228 rows changed, in a corpus of 11 applications. In 2 rows, the code changed but no count did.
    local: 4420 -&gt; 4120 (-6.79%); no interval; one application, `post`, makes 100% of the fall; without it the change is 0%; 1 shader makes 100% of the fall; the geometric mean leaves out 1 change from or to zero
    gpr: 5805 -&gt; 5650 (-2.67%); inconclusive
    instructions: 69274 -&gt; 76741 (+10.78%); HURT
    bytes: 741440 -&gt; 821056 (+10.74%); HURT
    cycles: 4717758 -&gt; 4976102 (+5.48%); HURT</system-out>
</testsuite>
</testsuites>
