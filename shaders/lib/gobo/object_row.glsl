// How the host stores an object. Read objects through <gobo/scene.glsl>.
#ifndef GOBO_OBJECT_ROW_GLSL
#define GOBO_OBJECT_ROW_GLSL

struct gobo_stored_object {
    mat3x4 world;
    mat3x4 previous; // valid if `stamp` is the buffer's
    vec3 low;
    uint stamp;
    vec3 high;
    uint hidden;
};

// The members of the buffer. Skinned and morphed vertices come before all others.
#define GOBO_STORED_OBJECTS \
    uint stamp, count, deformed_vertices, unused[29]; \
    gobo_stored_object rows[];

struct gobo_stored_point { float x, y, z; };
struct gobo_stored_vertex { uint normal_xy, normal_z, tangent; float uvs[4]; uint color_rg, color_ba; };

#endif
