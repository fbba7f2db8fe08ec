#version 450
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 bytes;

void main() { bytes = vec4(0.0, 1.0, 0.0, 1.0); }
