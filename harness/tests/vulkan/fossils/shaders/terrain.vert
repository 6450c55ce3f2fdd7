#version 460
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec2 place;
layout(location = 1) out vec4 colour;
layout(location = 2) out vec3 unused;
layout(set = 0, binding = 0) uniform Camera { mat4 view; vec4 wind; };
layout(constant_id = 0) const float SWAY = 0.0;
void main() {
    vec3 moved = position + SWAY * sin(position.yzx * wind.w) * wind.xyz;
    gl_Position = view * vec4(moved, 1.0);
    place = moved.xz;
    colour = tint;
    unused = normalize(cos(moved));
}
