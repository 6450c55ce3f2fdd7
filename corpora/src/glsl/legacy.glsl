// Stand-ins for what old GLSL has built in. Each line reads `STAGES NAME DECLARATION`, where STAGES
// is `vert`, `frag` or `all`, and `@` in the declaration is the stand-in's name.
vert gl_Vertex in vec4 @;
vert gl_Normal in vec3 @;
vert gl_Color in vec4 @;
vert gl_SecondaryColor in vec4 @;
vert gl_FogCoord in float @;
vert gl_MultiTexCoord0 in vec4 @;
vert gl_MultiTexCoord1 in vec4 @;
vert gl_MultiTexCoord2 in vec4 @;
vert gl_MultiTexCoord3 in vec4 @;
vert gl_MultiTexCoord4 in vec4 @;
vert gl_MultiTexCoord5 in vec4 @;
vert gl_MultiTexCoord6 in vec4 @;
vert gl_MultiTexCoord7 in vec4 @;
vert gl_FrontColor out vec4 @;
vert gl_BackColor out vec4 @;
vert gl_FrontSecondaryColor out vec4 @;
vert gl_BackSecondaryColor out vec4 @;
vert gl_ClipVertex out vec4 @;
vert gl_FogFragCoord out float @;
vert gl_TexCoord out vec4 @[8];
frag gl_Color in vec4 @;
frag gl_SecondaryColor in vec4 @;
frag gl_FogFragCoord in float @;
frag gl_TexCoord in vec4 @[8];
frag gl_FragColor out vec4 @;
frag gl_FragData out vec4 @[8];
frag gl_SecondaryFragColorEXT out vec4 @;
frag gl_LastFragData in vec4 @[8];
frag gl_LastFragColorARM in vec4 @;
frag gl_LastFragDepthARM in float @;
frag gl_NumSamples uniform int @;
all gl_ModelViewMatrix uniform mat4 @;
all gl_ModelViewMatrixInverse uniform mat4 @;
all gl_ModelViewMatrixTranspose uniform mat4 @;
all gl_ModelViewMatrixInverseTranspose uniform mat4 @;
all gl_ProjectionMatrix uniform mat4 @;
all gl_ProjectionMatrixInverse uniform mat4 @;
all gl_ProjectionMatrixTranspose uniform mat4 @;
all gl_ProjectionMatrixInverseTranspose uniform mat4 @;
all gl_ModelViewProjectionMatrix uniform mat4 @;
all gl_ModelViewProjectionMatrixInverse uniform mat4 @;
all gl_ModelViewProjectionMatrixTranspose uniform mat4 @;
all gl_ModelViewProjectionMatrixInverseTranspose uniform mat4 @;
all gl_TextureMatrix uniform mat4 @[8];
all gl_TextureMatrixInverse uniform mat4 @[8];
all gl_TextureMatrixTranspose uniform mat4 @[8];
all gl_TextureMatrixInverseTranspose uniform mat4 @[8];
all gl_NormalMatrix uniform mat3 @;
all gl_NormalScale uniform float @;
all gl_ClipPlane uniform vec4 @[8];
all gl_TextureEnvColor uniform vec4 @[8];
all gl_EyePlaneS uniform vec4 @[8];
all gl_EyePlaneT uniform vec4 @[8];
all gl_EyePlaneR uniform vec4 @[8];
all gl_EyePlaneQ uniform vec4 @[8];
all gl_ObjectPlaneS uniform vec4 @[8];
all gl_ObjectPlaneT uniform vec4 @[8];
all gl_ObjectPlaneR uniform vec4 @[8];
all gl_ObjectPlaneQ uniform vec4 @[8];
all gl_MaxLights const int @ = 8;
all gl_MaxClipPlanes const int @ = 8;
all gl_MaxTextureUnits const int @ = 8;
all gl_MaxTextureCoords const int @ = 8;
all gl_DepthRangeParameters struct @ { float near, far, diff; };
all gl_DepthRange uniform legacy_gl_DepthRangeParameters @;
all gl_PointParameters struct @ { float size, sizeMin, sizeMax, fadeThresholdSize, distanceConstantAttenuation, distanceLinearAttenuation, distanceQuadraticAttenuation; };
all gl_Point uniform legacy_gl_PointParameters @;
all gl_FogParameters struct @ { vec4 color; float density, start, end, scale; };
all gl_Fog uniform legacy_gl_FogParameters @;
all gl_MaterialParameters struct @ { vec4 emission, ambient, diffuse, specular; float shininess; };
all gl_FrontMaterial uniform legacy_gl_MaterialParameters @;
all gl_BackMaterial uniform legacy_gl_MaterialParameters @;
all gl_LightSourceParameters struct @ { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; };
all gl_LightSource uniform legacy_gl_LightSourceParameters @[8];
all gl_LightModelParameters struct @ { vec4 ambient; };
all gl_LightModel uniform legacy_gl_LightModelParameters @;
all gl_LightModelProducts struct @ { vec4 sceneColor; };
all gl_FrontLightModelProduct uniform legacy_gl_LightModelProducts @;
all gl_BackLightModelProduct uniform legacy_gl_LightModelProducts @;
all gl_LightProducts struct @ { vec4 ambient, diffuse, specular; };
all gl_FrontLightProduct uniform legacy_gl_LightProducts @[8];
all gl_BackLightProduct uniform legacy_gl_LightProducts @[8];
vert ftransform vec4 @() { return legacy_gl_ModelViewProjectionMatrix * legacy_gl_Vertex; }
// The old shadow look-ups give four components, and their successors one.
all shadow1D vec4 @(sampler1DShadow s, vec3 p) { return vec4(vec3(texture(s, p)), 1.0); }
frag shadow1D vec4 @(sampler1DShadow s, vec3 p, float b) { return vec4(vec3(texture(s, p, b)), 1.0); }
all shadow1DProj vec4 @(sampler1DShadow s, vec4 p) { return vec4(vec3(textureProj(s, p)), 1.0); }
frag shadow1DProj vec4 @(sampler1DShadow s, vec4 p, float b) { return vec4(vec3(textureProj(s, p, b)), 1.0); }
all shadow1DLod vec4 @(sampler1DShadow s, vec3 p, float l) { return vec4(vec3(textureLod(s, p, l)), 1.0); }
all shadow1DProjLod vec4 @(sampler1DShadow s, vec4 p, float l) { return vec4(vec3(textureProjLod(s, p, l)), 1.0); }
all shadow2D vec4 @(sampler2DShadow s, vec3 p) { return vec4(vec3(texture(s, p)), 1.0); }
frag shadow2D vec4 @(sampler2DShadow s, vec3 p, float b) { return vec4(vec3(texture(s, p, b)), 1.0); }
all shadow2DProj vec4 @(sampler2DShadow s, vec4 p) { return vec4(vec3(textureProj(s, p)), 1.0); }
frag shadow2DProj vec4 @(sampler2DShadow s, vec4 p, float b) { return vec4(vec3(textureProj(s, p, b)), 1.0); }
all shadow2DLod vec4 @(sampler2DShadow s, vec3 p, float l) { return vec4(vec3(textureLod(s, p, l)), 1.0); }
all shadow2DProjLod vec4 @(sampler2DShadow s, vec4 p, float l) { return vec4(vec3(textureProjLod(s, p, l)), 1.0); }
all shadow2DRect vec4 @(sampler2DRectShadow s, vec3 p) { return vec4(vec3(texture(s, p)), 1.0); }
all shadow2DRectProj vec4 @(sampler2DRectShadow s, vec4 p) { return vec4(vec3(textureProj(s, p)), 1.0); }
all shadow2DArray vec4 @(sampler2DArrayShadow s, vec4 p) { return vec4(vec3(texture(s, p)), 1.0); }
all shadowCube vec4 @(samplerCubeShadow s, vec4 p) { return vec4(vec3(texture(s, p)), 1.0); }
all shadow1DArray vec4 @(sampler1DArrayShadow s, vec3 p) { return vec4(vec3(texture(s, p)), 1.0); }
frag shadow1DArray vec4 @(sampler1DArrayShadow s, vec3 p, float b) { return vec4(vec3(texture(s, p, b)), 1.0); }
all shadow1DArrayLod vec4 @(sampler1DArrayShadow s, vec3 p, float l) { return vec4(vec3(textureLod(s, p, l)), 1.0); }
all shadow2DGradARB vec4 @(sampler2DShadow s, vec3 p, vec2 x, vec2 y) { return vec4(vec3(textureGrad(s, p, x, y)), 1.0); }
all shadow2DProjGradARB vec4 @(sampler2DShadow s, vec4 p, vec2 x, vec2 y) { return vec4(vec3(textureProjGrad(s, p, x, y)), 1.0); }
