#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D result;
layout(push_constant) uniform Push {
    uvec2 scene;
};

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(result));
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(scene), gl_RayFlagsOpaqueEXT, 0xff,
                          vec3(uv, 0.0), 0.0, vec3(0.0, 0.0, 1.0), 2.0);
    while (rayQueryProceedEXT(query))
        continue;
    bool hit = rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
    imageStore(result, pixel, vec4(hit, 0.0, 1.0, 1.0));
}
