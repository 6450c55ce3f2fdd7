#version 460
layout(location = 0) in vec2 place;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 lit;
layout(location = 1) out vec4 glow;
layout(set = 0, binding = 1) uniform sampler2D ground;
layout(push_constant) uniform Light { vec4 sun; };
layout(constant_id = 1) const int TAPS = 1;
void main() {
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) sum += texture(ground, place * float(tap + 1));
    lit = sum * colour * sun;
    glow = pow(abs(sum), sun);
}
