<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shaderstat" tests="24" failures="10" errors="0">
<testsuite name="shaderstat" tests="24" failures="10" errors="0">
<testcase classname="shaderstat" name="the results can be judged"></testcase>
<testcase classname="shaderstat.v3d" name="v3d: miscompiled shaders (limit 0)"><system-out>ok: v3d: miscompiled shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: lost shaders (limit 0)"><system-out>ok: v3d: lost shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total instructions (limit 0.1%)"><failure message="v3d: total instructions: 71232 -&gt; 76423 (+7.29%); limit 0.1%">FAIL: v3d: total instructions: 71232 -&gt; 76423 (+7.29%); limit 0.1%
    starter/particles/simulate-smoke.wgsl MESA_SHADER_COMPUTE: 1108 -&gt; 1474 (+33.03%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 678 -&gt; 1042 (+53.69%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 876 -&gt; 1225 (+39.84%)
    starter/forward/material-car-paint.wgsl MESA_SHADER_FRAGMENT: 585 -&gt; 870 (+48.72%)
    starter/forward/material-hero.wgsl MESA_SHADER_FRAGMENT: 971 -&gt; 1202 (+23.79%)
    and 168 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total cycles (limit 0.5%)"><failure message="v3d: total cycles: 2213914 -&gt; 2254296 (+1.82%); limit 0.5%">FAIL: v3d: total cycles: 2213914 -&gt; 2254296 (+1.82%); limit 0.5%
    starter/compute/matmul-4x4.wgsl MESA_SHADER_COMPUTE: 79498 -&gt; 88464 (+11.28%)
    starter/compute/matmul-4x4-bias-relu.wgsl MESA_SHADER_COMPUTE: 79722 -&gt; 88687 (+11.25%)
    starter/deferred/reflections-glossy.wgsl MESA_SHADER_FRAGMENT: 41533 -&gt; 47181 (+13.60%)
    starter/compute/matmul-4x4-transposed.wgsl MESA_SHADER_COMPUTE: 46982 -&gt; 51388 (+9.38%)
    starter/sky/atmosphere-shafts.wgsl MESA_SHADER_FRAGMENT: 10789 -&gt; 13117 (+21.58%)
    and 157 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total sfu-stalls (limit 0.5% and 0.1% of instructions)"><failure message="v3d: total sfu-stalls: 185 -&gt; 317 (+71.35%); limit 0.5% and 0.1% of instructions">FAIL: v3d: total sfu-stalls: 185 -&gt; 317 (+71.35%); limit 0.5% and 0.1% of instructions
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 2 -&gt; 43 (+2050.00%)
    starter/sky/atmosphere-shafts.wgsl MESA_SHADER_FRAGMENT: 0 -&gt; 23 (from zero)
    starter/tracing/fields-blobs.wgsl MESA_SHADER_FRAGMENT: 3 -&gt; 22 (+633.33%)
    starter/forward/material-car-paint.wgsl MESA_SHADER_FRAGMENT: 0 -&gt; 18 (from zero)
    starter/characters/shading-skin.wgsl MESA_SHADER_FRAGMENT: 0 -&gt; 9 (from zero)
    and 24 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total spills (limit 1%)"><system-out>ok: v3d: total spills: 135 -&gt; 131 (-2.96%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total fills (limit 1%)"><system-out>ok: v3d: total fills: 136 -&gt; 133 (-2.21%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total threads (limit 2%)"><system-out>ok: v3d: total threads: 826 -&gt; 844 (+2.18%); limit 2%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: instructions by shader (limit 50% and 50)"><failure message="v3d: instructions by shader: 2 rows over the limit; limit 50% and 50">FAIL: v3d: instructions by shader: 2 rows over the limit; limit 50% and 50
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 678 -&gt; 1042 (+53.69%)
    starter/post/temporal-clamp.wgsl MESA_SHADER_FRAGMENT: 112 -&gt; 253 (+125.89%)</failure></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: miscompiled shaders (limit 0)"><system-out>ok: bifrost: miscompiled shaders: 0 of 266 rows; limit 0</system-out></testcase>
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
<testcase classname="shaderstat.maxwell" name="maxwell: miscompiled shaders (limit 0)"><system-out>ok: maxwell: miscompiled shaders: 0 of 228 rows; limit 0</system-out></testcase>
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
<system-out>gate: FAIL: 10 of 23 rules broken
coverage: v3d: 228 of 228 rows compared (100%)
coverage: bifrost: 266 of 266 rows compared (100%)
coverage: maxwell: 228 of 228 rows compared (100%)
v3d: 199 of 228 rows changed, in a corpus of 11 applications. In 6 rows, the code changed but no count did.
    instructions: 71232 -&gt; 76423 (+7.29%); HURT
    threads: 826 -&gt; 844 (+2.18%); inconclusive; one application, `forward`, makes 55% of the rise; without it the change is +1.06%
    loops: 232 -&gt; 234 (+0.86%); inconclusive; 3 shaders make 60% of the rise; the geometric mean leaves out 6 changes from or to zero
    uniforms: 12387 -&gt; 12885 (+4.02%); inconclusive; 3 shaders make 55% of the rise
    max-temps: 6032 -&gt; 5907 (-2.07%); inconclusive
    spills: 135 -&gt; 131 (-2.96%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 2 shaders make 75% of the fall; too few applications for an interval, which needs 5: only 1 had shaders where this metric is not zero
    fills: 136 -&gt; 133 (-2.21%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 1 shader makes 66% of the fall; too few applications for an interval, which needs 5: only 1 had shaders where this metric is not zero
    sfu-stalls: 185 -&gt; 317 (+71.35%); inconclusive; 4 shaders make 59% of the rise; the geometric mean leaves out 32 changes from or to zero
    cycles: 2213914 -&gt; 2254296 (+1.82%); HURT; 5 shaders make 50% of the rise
bifrost: 211 of 266 rows changed, in a corpus of 11 applications. In 5 rows, the code changed but no count did.
    instructions: 69253 -&gt; 76721 (+10.78%); HURT
    tuples: 47000 -&gt; 50820 (+8.13%); HURT
    clauses: 11924 -&gt; 12530 (+5.08%); inconclusive
    cycles: 5760.67 -&gt; 5986.42 (+3.92%); inconclusive
    arith: 1812.17 -&gt; 1983.04 (+9.43%); HURT
    texture: 464 -&gt; 504 (+8.62%); HURT; one application, `post`, makes 61% of the rise; without it the change is +4.67%; 4 shaders make 59% of the rise
    ldst: 4948 -&gt; 5042 (+1.90%); inconclusive; one application, `characters`, makes 55% of the rise; without it the change is -0.05%; the geometric mean leaves out 5 changes from or to zero
    quadwords: 43851 -&gt; 48106 (+9.70%); HURT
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
