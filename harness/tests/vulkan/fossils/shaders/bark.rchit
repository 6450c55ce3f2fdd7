#version 460
#extension GL_EXT_ray_tracing : require
layout(set = 0, binding = 1) uniform sampler2D ground;
layout(location = 0) rayPayloadInEXT vec4 seen;
hitAttributeEXT vec2 weights;
void main() { seen = textureLod(ground, weights, 0.0) / gl_HitTEXT; }
