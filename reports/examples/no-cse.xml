<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shaderstat" tests="22" failures="8" errors="0">
<testsuite name="shaderstat" tests="22" failures="8" errors="0">
<testcase classname="shaderstat" name="the results can be judged"></testcase>
<testcase classname="shaderstat.v3d" name="v3d: miscompiled shaders (limit 0)"><system-out>ok: v3d: miscompiled shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: lost shaders (limit 0)"><system-out>ok: v3d: lost shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total instructions (limit 0.1%)"><failure message="v3d: total instructions: 64380 -&gt; 70431 (+9.40%); limit 0.1%">FAIL: v3d: total instructions: 64380 -&gt; 70431 (+9.40%); limit 0.1%
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 418 -&gt; 1208 (+189.00%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 498 -&gt; 879 (+76.51%)
    starter/particles/simulate-smoke.wgsl MESA_SHADER_COMPUTE: 1137 -&gt; 1513 (+33.07%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 664 -&gt; 1030 (+55.12%)
    starter/forward/material-car-paint.wgsl MESA_SHADER_FRAGMENT: 572 -&gt; 864 (+51.05%)
    and 167 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total cycles (limit 0.5%)"><failure message="v3d: total cycles: 1810713 -&gt; 1830872 (+1.11%); limit 0.5%">FAIL: v3d: total cycles: 1810713 -&gt; 1830872 (+1.11%); limit 0.5%
    starter/compute/matmul-4x4-bias-relu.wgsl MESA_SHADER_COMPUTE: 57222 -&gt; 66512 (+16.24%)
    starter/compute/matmul-4x4.wgsl MESA_SHADER_COMPUTE: 57014 -&gt; 66303 (+16.29%)
    starter/deferred/reflections-glossy.wgsl MESA_SHADER_FRAGMENT: 40982 -&gt; 46888 (+14.41%)
    starter/tracing/paths-materials.wgsl MESA_SHADER_COMPUTE: 155217 -&gt; 160014 (+3.09%)
    starter/compute/matmul-4x4-transposed.wgsl MESA_SHADER_COMPUTE: 39170 -&gt; 43579 (+11.26%)
    and 170 more</failure></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total spills (limit 1%)"><system-out>ok: v3d: total spills: 135 -&gt; 131 (-2.96%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total fills (limit 1%)"><system-out>ok: v3d: total fills: 128 -&gt; 126 (-1.56%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: total threads (limit 2%)"><system-out>ok: v3d: total threads: 832 -&gt; 850 (+2.16%); limit 2%</system-out></testcase>
<testcase classname="shaderstat.v3d" name="v3d: instructions by shader (limit 50% and 50)"><failure message="v3d: instructions by shader: 6 rows over the limit; limit 50% and 50">FAIL: v3d: instructions by shader: 6 rows over the limit; limit 50% and 50
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 418 -&gt; 1208 (+189.00%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 498 -&gt; 879 (+76.51%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 664 -&gt; 1030 (+55.12%)
    starter/forward/material-car-paint.wgsl MESA_SHADER_FRAGMENT: 572 -&gt; 864 (+51.05%)
    starter/sky/clouds-detailed.wgsl MESA_SHADER_FRAGMENT: 240 -&gt; 447 (+86.25%)
    and 1 more</failure></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: miscompiled shaders (limit 0)"><system-out>ok: bifrost: miscompiled shaders: 0 of 266 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: lost shaders (limit 0)"><system-out>ok: bifrost: lost shaders: 0 of 266 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total instructions (limit 0.1%)"><failure message="bifrost: total instructions: 72576 -&gt; 80524 (+10.95%); limit 0.1%">FAIL: bifrost: total instructions: 72576 -&gt; 80524 (+10.95%); limit 0.1%
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 408 -&gt; 1185 (+190.44%)
    starter/post/neighbourhood-painterly-5.wgsl MESA_SHADER_FRAGMENT: 204 -&gt; 695 (+240.69%)
    starter/post/neighbourhood-lanczos.wgsl MESA_SHADER_FRAGMENT: 348 -&gt; 800 (+129.89%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 525 -&gt; 963 (+83.43%)
    starter/particles/simulate-smoke.wgsl MESA_SHADER_COMPUTE: 1231 -&gt; 1630 (+32.41%)
    and 192 more</failure></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total cycles (limit 0.5%)"><system-out>ok: bifrost: total cycles: 65758.21 -&gt; 64029.83 (-2.63%); limit 0.5%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total spills (limit 1%)"><system-out>ok: bifrost: total spills: 59 -&gt; 56 (-5.08%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total fills (limit 1%)"><system-out>ok: bifrost: total fills: 50 -&gt; 49 (-2.00%); limit 1%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: total threads (limit 2%)"><system-out>ok: bifrost: total threads: 494 -&gt; 502 (+1.62%); limit 2%</system-out></testcase>
<testcase classname="shaderstat.bifrost" name="bifrost: instructions by shader (limit 50% and 50)"><failure message="bifrost: instructions by shader: 7 rows over the limit; limit 50% and 50">FAIL: bifrost: instructions by shader: 7 rows over the limit; limit 50% and 50
    starter/tracing/fields-blobs-shadowed.wgsl MESA_SHADER_FRAGMENT: 408 -&gt; 1185 (+190.44%)
    starter/post/neighbourhood-painterly-5.wgsl MESA_SHADER_FRAGMENT: 204 -&gt; 695 (+240.69%)
    starter/post/neighbourhood-lanczos.wgsl MESA_SHADER_FRAGMENT: 348 -&gt; 800 (+129.89%)
    starter/compute/sort-pairs.wgsl MESA_SHADER_COMPUTE: 525 -&gt; 963 (+83.43%)
    starter/compute/sort-keys.wgsl MESA_SHADER_COMPUTE: 761 -&gt; 1158 (+52.17%)
    and 2 more</failure></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: miscompiled shaders (limit 0)"><system-out>ok: maxwell: miscompiled shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: lost shaders (limit 0)"><system-out>ok: maxwell: lost shaders: 0 of 228 rows; limit 0</system-out></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: total instructions (limit 0.1%)"><failure message="maxwell: total instructions: 71772 -&gt; 79734 (+11.09%); limit 0.1%">FAIL: maxwell: total instructions: 71772 -&gt; 79734 (+11.09%); limit 0.1%
    starter/tracing/fields-blobs-shadowed.wgsl FS: 421 -&gt; 1194 (+183.61%)
    starter/post/neighbourhood-painterly-5.wgsl FS: 206 -&gt; 716 (+247.57%)
    starter/post/neighbourhood-lanczos.wgsl FS: 353 -&gt; 811 (+129.75%)
    starter/compute/sort-pairs.wgsl CS: 525 -&gt; 963 (+83.43%)
    starter/compute/sort-keys.wgsl CS: 761 -&gt; 1158 (+52.17%)
    and 184 more</failure></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: total cycles (limit 0.5%)"><failure message="maxwell: total cycles: 4801602 -&gt; 5050974 (+5.19%); limit 0.5%">FAIL: maxwell: total cycles: 4801602 -&gt; 5050974 (+5.19%); limit 0.5%
    starter/sky/harmonics-5-bands.wgsl CS: 334350 -&gt; 383340 (+14.65%)
    starter/sky/harmonics-3-bands.wgsl CS: 192852 -&gt; 238428 (+23.63%)
    starter/sky/clouds-procedural.wgsl FS: 64374 -&gt; 91948 (+42.83%)
    starter/compute/convolve-depthwise-5x5.wgsl CS: 312248 -&gt; 335264 (+7.37%)
    starter/compute/matmul-4x4-bias-relu.wgsl CS: 117229 -&gt; 135254 (+15.38%)
    and 168 more</failure></testcase>
<testcase classname="shaderstat.maxwell" name="maxwell: instructions by shader (limit 50% and 50)"><failure message="maxwell: instructions by shader: 7 rows over the limit; limit 50% and 50">FAIL: maxwell: instructions by shader: 7 rows over the limit; limit 50% and 50
    starter/tracing/fields-blobs-shadowed.wgsl FS: 421 -&gt; 1194 (+183.61%)
    starter/post/neighbourhood-painterly-5.wgsl FS: 206 -&gt; 716 (+247.57%)
    starter/post/neighbourhood-lanczos.wgsl FS: 353 -&gt; 811 (+129.75%)
    starter/compute/sort-pairs.wgsl CS: 525 -&gt; 963 (+83.43%)
    starter/compute/sort-keys.wgsl CS: 761 -&gt; 1158 (+52.17%)
    and 2 more</failure></testcase>
<system-out>gate: FAIL: 8 of 21 rules broken
v3d: 199 of 228 rows changed, in a corpus of 11 applications. In 3 rows, the code changed but no count did.
    instructions: 64380 -&gt; 70431 (+9.40%); HURT
    threads: 832 -&gt; 850 (+2.16%); inconclusive; one application, `forward`, makes 55% of the rise; without it the change is +1.05%; 5 shaders make 55% of the rise
    loops: 223 -&gt; 223 (0%); inconclusive; the geometric mean leaves out 5 changes from or to zero
    uniforms: 10730 -&gt; 11291 (+5.23%); inconclusive; 3 shaders make 55% of the rise
    max-temps: 5936 -&gt; 5746 (-3.20%); helped
    spills: 135 -&gt; 131 (-2.96%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 2 shaders make 75% of the fall; too few applications for an interval: it is above zero in 1
    fills: 128 -&gt; 126 (-1.56%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 2 shaders make 100% of the fall; too few applications for an interval: it is above zero in 1
    sfu-stalls: 1889 -&gt; 2651 (+40.34%); HURT; the geometric mean leaves out 2 changes from or to zero
    cycles: 1810713 -&gt; 1830872 (+1.11%); HURT
bifrost: 213 of 266 rows changed, in a corpus of 11 applications. In 5 rows, the code changed but no count did.
    instructions: 72576 -&gt; 80524 (+10.95%); HURT
    tuples: 48663 -&gt; 52935 (+8.78%); HURT
    clauses: 11341 -&gt; 11992 (+5.74%); HURT
    cycles: 65758.21 -&gt; 64029.83 (-2.63%); inconclusive; one application, `tracing`, makes 71% of the fall; without it the change is +0.31%; 1 shader makes 67% of the fall
    arith: 1864.46 -&gt; 2054.79 (+10.21%); HURT
    texture: 464 -&gt; 504 (+8.62%); HURT; one application, `post`, makes 61% of the rise; without it the change is +4.67%; 4 shaders make 59% of the rise
    ldst: 4431 -&gt; 4525 (+2.12%); inconclusive; one application, `characters`, makes 55% of the rise; without it the change is -0.05%; the geometric mean leaves out 5 changes from or to zero
    quadwords: 45039 -&gt; 49588 (+10.10%); HURT
    threads: 494 -&gt; 502 (+1.62%); inconclusive; one application, `forward`, makes 62% of the rise; without it the change is +0.68%; 5 shaders make 62% of the rise
    loops: 224 -&gt; 218 (-2.68%); inconclusive; one application, `tracing`, makes 66% of the fall; without it the change is 0%; 1 shader makes 60% of the fall; the geometric mean leaves out 5 changes from or to zero
    spills: 59 -&gt; 56 (-5.08%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 2 shaders make 66% of the fall; too few applications for an interval: it is above zero in 1
    fills: 50 -&gt; 49 (-2.00%); no interval; one application, `compute`, makes 100% of the fall; without it the change is 0%; 1 shader makes 100% of the fall; too few applications for an interval: it is above zero in 1
maxwell: 198 of 228 rows changed, in a corpus of 11 applications. In 2 rows, the code changed but no count did.
    local: 4420 -&gt; 4120 (-6.79%); no interval; one application, `post`, makes 100% of the fall; without it the change is 0%; 1 shader makes 100% of the fall; the geometric mean leaves out 1 change from or to zero
    gpr: 5844 -&gt; 5698 (-2.50%); inconclusive
    instructions: 71772 -&gt; 79734 (+11.09%); HURT
    bytes: 767840 -&gt; 852672 (+11.05%); HURT
    cycles: 4801602 -&gt; 5050974 (+5.19%); HURT</system-out>
</testsuite>
</testsuites>
