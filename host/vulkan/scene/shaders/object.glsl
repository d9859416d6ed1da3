// The objects' rows, as objects.c writes them. The includer declares a buffer of OBJECTS.
struct object_row {
    mat3x4 world;    // applied as vec4(point, 1) * world
    mat3x4 previous; // valid if `stamp` is the buffer's
    vec3 low;
    uint stamp;
    vec3 high;
    uint hidden;
};

#define OBJECTS { uint stamp; uint unused[31]; object_row rows[]; } objects
