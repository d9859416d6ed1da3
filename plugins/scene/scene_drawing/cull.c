/* Culling. A list's pass notes each camera's planes, for what the CPU draws one by one: a few
 * objects, chosen ones and blended ones. For many, it also has the GPU fill in indirect draws. */
#include "drawing.h"

#include "cull.comp.h"
#include "gather.comp.h"
#include "scan.comp.h"

/* As in list.glsl and cull.comp. */
enum {
    SLOT_LIST,
    SLOT_ORDER,
    SLOT_PLANES,
    SLOT_SOURCE,
    SLOT_MASK,
    SLOT_VISIBLE,
};

enum {
    GROUP_SIZE = 128,
    GROUPS_PER_LAYER = 32768,
    OBJECT_BITS = 28,
    DRAW_WORDS = sizeof(gobo_draw) / sizeof(uint32_t),
    MOST_STORAGE_BYTES = 1 << 27, /* that every device can bind */
};

typedef struct cull_push {
    uint32_t slot_count, batch_count, camera_count;
    list_layout layout;
    uint32_t source_at, has_mask, has_visible;
    float displacements[MOVERS];
} cull_push;

/* ---- On the CPU ---- */

/* Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001. */
static frustum frustum_of(const gobo_camera_block *camera, bool keep_near)
{
    const float *matrix = camera->view_projection;
    frustum out;
    for (size_t i = 0; i < 4; i++) {
        float x = matrix[4 * i], y = matrix[4 * i + 1], z = matrix[4 * i + 2],
              w = matrix[4 * i + 3];
        const float sides[6] = {w + x, w - x, w + y, w - y, z, keep_near ? z : w - z};
        for (size_t side = 0; side < 6; side++)
            out.planes[side][i] = sides[side];
    }
    return out;
}

static bool frustum_meets(const frustum *view, const gobo_object_row *box, float margin)
{
    for (int side = 0; side < 6; side++) {
        const float *plane = view->planes[side];
        float most = plane[3];
        for (int i = 0; i < 3; i++)
            most += plane[i] * (plane[i] > 0 ? box->max[i] + margin : box->min[i] - margin);
        if (most < 0)
            return false;
    }
    return true;
}

uint32_t cull_view(const object_list *list, gobo_resource camera)
{
    uint32_t view = 0;
    while (view < list->camera_count && list->cameras[view] != camera)
        view++;
    return view;
}

bool cull_keeps(const object_list *list, uint32_t view, uint32_t object)
{
    const scene_build *build = list->build;
    if (list->written != build->state.frame)
        return !(list->flags & GOBO_LIST_CHOSEN);
    if (!selection_has(build, &list->selection, object))
        return false;
    const object_order *order = build->order;
    const gobo_object_row *row = &build->state.objects[object];
    float margin = build->displacements[order->groups[order->members[object].group].mover];
    if (view < list->camera_count)
        return frustum_meets(&list->frusta[view], row, margin);
    for (view = 0; view < list->camera_count; view++)
        if (frustum_meets(&list->frusta[view], row, margin))
            return true;
    return !list->camera_count;
}

static void note_views(gobo_cmd *cmd, void *user)
{
    object_list *list = user;
    list->written = frame_state(cmd->task, list->build)->frame;
    selection_update(cmd->task, list->build, &list->selection);
    for (uint32_t i = 0; i < list->camera_count; i++)
        list->frusta[i] = frustum_of(cmd->api->get_camera(cmd, list->cameras[i]),
                                     list->flags & GOBO_LIST_KEEP_NEAR);
}

/* ---- On the GPU ---- */

/* There is a section for each camera, and then one for all of them unless that would be the same.
 */
static uint32_t sections_of(const object_list *list)
{
    return list->camera_count + (list->camera_count != 1);
}

uint64_t cull_section(const object_list *list, uint32_t view)
{
    uint32_t last = sections_of(list) - 1;
    return (uint64_t)(view < last ? view : last) * list->layout.section_words;
}

const object_list *cull_stored(const object_list *list)
{
    while (list && list->stored != list->build->state.frame)
        list = list->source;
    return list;
}

/* A scene can outgrow a build that could not be replaced. It is then drawn unculled. */
static bool has_room(const object_list *list, const object_order *order)
{
    return order && order->slot_count <= list->build->shape->object_capacity &&
           order->batch_count <= (list->layout.section_words - list->layout.draws_at) / DRAW_WORDS;
}

static gobo_bool order_is_stale(gobo_task *task, void *user)
{
    object_list *list = user;
    const object_order *order = order_update(task, list->build);
    return has_room(list, order) && order->slot_count &&
           (order->serial != list->order_serial || gobo_info(task, list->order).is_new);
}

static void upload_order(gobo_cmd *cmd, void *user)
{
    object_list *list = user;
    const object_order *order = list->build->order;
    gobo_region region;
    uint32_t *words = cmd->api->upload(
        cmd, order->slot_count * sizeof *words + order->batch_count * sizeof(gobo_draw), &region);
    if (!words)
        return;
    for (uint32_t slot = 0; slot < order->slot_count; slot++) {
        uint32_t object = order->slots[slot];
        words[slot] = object | order->groups[order->members[object].group].mover << OBJECT_BITS;
    }
    memcpy(words + order->slot_count, order->batches, order->batch_count * sizeof(gobo_draw));
    cmd->api->copy(cmd, &region, GOBO_REGION(list->order, .bytes = region.bytes));
    list->order_serial = order->serial;
}

static bool is_cpu_culled(const object_list *list)
{
    return list->flags & GOBO_LIST_CHOSEN || list->written == list->build->state.frame;
}

/* Binds a bit for each object that the list's query keeps, and those of its sources up to `stored`,
 * which only the CPU has culled. False if there is none of either. */
static bool bind_mask(gobo_cmd *cmd, const object_list *list, const object_list *stored)
{
    uint32_t count = list->build->order->slot_count, words = (count + 63) / 64;
    const object_list *first = list->source;
    while (first != stored && !is_cpu_culled(first))
        first = first->source;
    gobo_region region;
    bool needed = list->selection.bits || first != stored;
    uint64_t *mask = cmd->api->upload(cmd, (needed ? words : 1) * sizeof *mask, &region);
    for (uint32_t word = 0; mask && needed && word < words; word++) {
        uint64_t bits = list->selection.bits ? list->selection.bits[word] : UINT64_MAX;
        for (const object_list *source = first; source != stored; source = source->source)
            for (uint32_t bit = 0; bit < 64 && word * 64 + bit < count; bit++)
                if (bits >> bit & 1 && !cull_keeps(source, source->camera_count, word * 64 + bit))
                    bits &= ~((uint64_t)1 << bit);
        mask[word] = bits;
    }
    cmd->api->bind(cmd, SLOT_MASK, &region, 0);
    return needed;
}

static cull_push push_of(const object_list *list)
{
    const object_order *order = list->build->order;
    cull_push push = {order->slot_count, order->batch_count, list->camera_count,
                      list->layout,      NO_INDEX,           .has_visible = list->visible != 0};
    memcpy(push.displacements, list->build->displacements, sizeof push.displacements);
    return push;
}

static void dispatch(gobo_cmd *cmd, const object_list *list, const cull_push *push,
                     uint32_t threads)
{
    uint32_t groups = (threads + GROUP_SIZE - 1) / GROUP_SIZE;
    gobo_push(cmd, push);
    cmd->api->dispatch(cmd, groups < GROUPS_PER_LAYER ? groups : GROUPS_PER_LAYER,
                       sections_of(list), (groups + GROUPS_PER_LAYER - 1) / GROUPS_PER_LAYER);
}

static void run_cull(gobo_cmd *cmd, void *user)
{
    static const frustum unused;
    object_list *list = user;
    note_views(cmd, list);
    const object_order *order = order_update(cmd->task, list->build);
    if (!has_room(list, order) || !order->slot_count)
        return;
    cull_push push = push_of(list);
    const object_list *source = cull_stored(list->source);
    if (source)
        push.source_at = (uint32_t)cull_section(source, source->camera_count);
    push.has_mask = bind_mask(cmd, list, source);
    /* A slot needs a buffer even where the shader has been told not to read it. */
    cmd->api->bind(cmd, SLOT_SOURCE, GOBO_REGION(source ? source->storage : list->order), 0);
    cmd->api->bind(cmd, SLOT_VISIBLE, GOBO_REGION(list->visible ? list->visible : list->order), 0);
    gobo_bind_data(cmd, SLOT_PLANES, list->camera_count ? list->frusta : &unused,
                   (list->camera_count ? list->camera_count : 1) * sizeof(frustum));
    dispatch(cmd, list, &push, push.slot_count + 1);
    list->stored = list->written;
}

static void run_scan(gobo_cmd *cmd, void *user)
{
    cull_push push = push_of(user);
    if (cull_stored(user) == user)
        dispatch(cmd, user, &push, 1);
}

static void run_gather(gobo_cmd *cmd, void *user)
{
    cull_push push = push_of(user);
    if (cull_stored(user) == user)
        dispatch(cmd, user, &push, push.slot_count + 1);
}

/* ---- Recording ---- */

static gobo_pass add_pass(gobo_task *task, object_list *list, const char *name, const char *step,
                          gobo_pass_desc desc)
{
    char whole[256];
    snprintf(whole, sizeof whole, "%s%s", name, step);
    desc.size = sizeof desc;
    desc.name = whole;
    desc.user = list;
    return task->graph->add_pass(task, &desc);
}

static gobo_pass add_kernel(gobo_task *task, object_list *list, const char *name, const char *step,
                            const gobo_shader *shader, void (*execute)(gobo_cmd *, void *))
{
    gobo_pass pass = add_pass(task, list, name, step, (gobo_pass_desc){.execute = execute});
    gobo_use(task, pass, .access = GOBO_WRITE, .slot = SLOT_LIST, .resource = list->storage,
             .flags = GOBO_USE_BIND | (execute == run_cull ? GOBO_USE_OVERWRITE : 0));
    gobo_read(task, pass, SLOT_ORDER, list->order);
    gobo_add_pipeline(task, pass, .compute = shader);
    return pass;
}

/* Objects with the same triangles make a batch for each winding and each material that moves them.
 */
static uint64_t batch_capacity(const scene_build *build)
{
    uint64_t most = (uint64_t)build->shape->geometry_capacity * 2 * build->mover_count;
    return most < build->shape->object_capacity ? most : build->shape->object_capacity;
}

static bool add_storage(gobo_task *task, object_list *list, const char *name)
{
    uint32_t slots = list->build->shape->object_capacity, words = slots / 32 + 1;
    uint64_t order_words = slots + batch_capacity(list->build) * DRAW_WORDS;
    uint64_t bytes = sections_of(list) * (2 * words + order_words) * sizeof(uint32_t);
    if (bytes > MOST_STORAGE_BYTES)
        return false;
    list->layout =
        (list_layout){2 * words + (uint32_t)order_words, words, 2 * words, 2 * words + slots};
    list->storage = gobo_add_buffer(task, .name = name, .bytes = bytes);
    list->order = gobo_add_buffer(task, .name = "order", .bytes = order_words * sizeof(uint32_t),
                                  .keep = GOBO_KEEP_PERSISTENT);
    gobo_pass pass = add_pass(task, list, name, ", order",
                              (gobo_pass_desc){.kind = GOBO_PASS_TRANSFER,
                                               .flags = GOBO_PASS_CONDITIONAL,
                                               .execute = upload_order,
                                               .condition = order_is_stale});
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = list->order);
    return true;
}

void cull_record(gobo_task *task, object_list *list, const char *name)
{
    bool stored = list->on_gpu && add_storage(task, list, name);
    gobo_pass pass = stored
                         ? add_kernel(task, list, name, "", &cull_comp, run_cull)
                         : add_pass(task, list, name, "",
                                    (gobo_pass_desc){.kind = GOBO_PASS_CPU, .execute = note_views});
    list_declare(task, pass, list->source);
    for (uint32_t i = 0; i < list->camera_count; i++)
        gobo_use(task, pass, .access = GOBO_READ, .resource = list->cameras[i]);
    gobo_use(task, pass, .access = GOBO_WRITE, .flags = GOBO_USE_OVERWRITE,
             .resource = list->handle);
    if (!stored)
        return;
    if (list->visible)
        gobo_use(task, pass, .access = GOBO_READ, .resource = list->visible);
    for (const object_list *source = list->source; source; source = source->source)
        if (source->storage)
            gobo_use(task, pass, .access = GOBO_READ, .resource = source->storage);
    add_kernel(task, list, name, ", count", &scan_comp, run_scan);
    add_kernel(task, list, name, ", gather", &gather_comp, run_gather);
}
