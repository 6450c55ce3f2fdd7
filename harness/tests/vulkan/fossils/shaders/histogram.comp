#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(set = 0, binding = 2) buffer Counts { uint counts[]; };
layout(set = 0, binding = 1) uniform sampler2D ground;
layout(constant_id = 2) const uint STRIDE = 1;
void main() {
    uint at = gl_GlobalInvocationID.x * STRIDE;
    uint shade = uint(255.0 * textureGather(ground, vec2(at) / 512.0).x);
    counts[at] = subgroupInclusiveAdd(counts[shade] + shade);
}
