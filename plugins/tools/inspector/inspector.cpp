// The inspector: an overlay that draws Dear ImGui's panels over the graph's picture. All that it
// knows of the host comes through the input and inspection extensions.
#include "session.h"

#include "backdrop.frag.h"
#include "panels.frag.h"
#include "panels.vert.h"

#include <algorithm>
#include <exception>

namespace
{

enum {
    PORT_SOURCE,
    PORT_OUTPUT
};

enum {
    PASS_PANELS,
    PASS_PROBE
};

enum {
    READ_TEXEL,
    READ_ROW,
    READ_LAST_ROW
};
constexpr uint32_t SAMPLED_ROWS = 48; // to fit the range

enum {
    SLOT_BACKDROP = 0,
    SLOT_FONT = 1,
    SLOT_VERTICES = 3
};

struct State {
    Session *session;
    gobo_resource font;
};

struct Build {
    gobo_resource tap, thumbnails;
    gobo_pipeline panels;
};

// As in backdrop.frag.
struct Backdrop {
    gobo_input_area place;
    float low, high;
    int32_t channel;
    uint32_t is_color;
};
constexpr int32_t CHANNEL_PICTURE = -1;

// As in panels.vert.
struct Layer {
    ImVec2 size;
    uint32_t is_picture;
};

State &state_of(gobo_task *task)
{
    return *static_cast<State *>(task->state);
}

Build &build_of(gobo_task *task)
{
    return *static_cast<Build *>(task->build);
}

// No exception may cross the ABI.
template <typename Work> gobo_status guarded(gobo_task *task, Work work)
{
    try {
        work();
        return GOBO_OK;
    } catch (const std::exception &problem) {
        return gobo_fail(task, "%s", problem.what());
    }
}

gobo_status init(gobo_task *task)
{
    return guarded(task, [task] {
        State &state = state_of(task);
        state.session = new Session;
        const Current current(state.session->context);
        unsigned char *pixels = nullptr;
        int width = 0, height = 0;
        ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
        gobo_texture_desc font = {sizeof font, GOBO_FORMAT_R8, "font"};
        font.width = static_cast<uint32_t>(width);
        font.height = static_cast<uint32_t>(height);
        font.data = pixels;
        state.font = task->gpu->create_texture(task, &font);
    });
}

void destroy(gobo_task *task)
{
    delete state_of(task).session;
}

void use(gobo_task *task, gobo_pass pass, uint32_t access, gobo_resource resource,
         uint32_t flags = 0, uint32_t slot = 0)
{
    const gobo_use_desc desc = {sizeof desc, access, resource, flags, slot};
    task->graph->use(task, pass, &desc);
}

gobo_status record(gobo_task *task)
{
    Build &build = build_of(task);
    gobo_texture_desc texture = {
        sizeof texture,  GOBO_FORMAT_RGBA16F, "output", GOBO_MEANING_DISPLAY_COLOR, 0,
        GOBO_SIZE_OUTPUT};
    const gobo_resource output = task->graph->add_texture(task, &texture);
    gobo_resolve(task, PORT_OUTPUT, output);
    build.tap = task->graph->find(task, "tap");
    build.thumbnails = task->graph->find(task, GOBO_THUMBNAILS);

    const gobo_pass_desc panels = {sizeof panels, GOBO_PASS_RASTER, "panels", PASS_PANELS};
    const gobo_pass pass = task->graph->add_pass(task, &panels);
    use(task, pass, GOBO_COLOR_TARGET, output, GOBO_USE_OVERWRITE);
    use(task, pass, GOBO_READ, gobo_input(task, PORT_SOURCE), GOBO_USE_BIND, SLOT_BACKDROP);
    use(task, pass, GOBO_READ, state_of(task).font, GOBO_USE_BIND, SLOT_FONT);
    if (build.tap)
        use(task, pass, GOBO_READ, build.tap);
    if (build.thumbnails)
        use(task, pass, GOBO_READ, build.thumbnails);

    auto pipeline = gobo_make<gobo_pipeline_desc>();
    pipeline.fragment = &backdrop_frag;
    task->gpu->add_pipeline(task, pass, &pipeline);
    pipeline.vertex = &panels_vert;
    pipeline.fragment = &panels_frag;
    pipeline.blend = GOBO_BLEND_OVER;
    build.panels = task->gpu->add_pipeline(task, pass, &pipeline);

    if (build.tap) {
        const gobo_pass_desc probe = {sizeof probe, GOBO_PASS_TRANSFER, "probe", PASS_PROBE,
                                      GOBO_PASS_SIDE_EFFECT};
        use(task, task->graph->add_pass(task, &probe), GOBO_COPY_SOURCE, build.tap);
    }
    return GOBO_OK;
}

void draw_backdrop(gobo_task *task, gobo_cmd *cmd, const Panels &panels)
{
    const TextureView &view = panels.texture;
    Backdrop push = {panels.picture, 0, 1, CHANNEL_PICTURE};
    if (view.open && view.size[0] && view.place.width > 0) {
        const float high = view.range[1] != view.range[0] ? view.range[1] : view.range[0] + 1;
        push = {view.place, view.range[0], high, view.channel, view.is_color};
        const gobo_region tap = {build_of(task).tap};
        cmd->api->bind(cmd, SLOT_BACKDROP, &tap, GOBO_SAMPLER_NEAREST);
    }
    gobo_push(cmd, &push);
    cmd->api->draw(cmd, 3, 1, 0);
}

void bind_layer(gobo_cmd *cmd, bool is_picture, ImVec2 size)
{
    const gobo_region texture = {is_picture ? build_of(cmd->task).thumbnails
                                            : state_of(cmd->task).font};
    const Layer push = {size, is_picture};
    cmd->api->bind(cmd, SLOT_FONT, &texture, 0);
    gobo_push(cmd, &push);
}

void draw_list(gobo_cmd *cmd, const ImDrawList &list, ImVec2 size)
{
    gobo_region indices;
    const auto index_bytes = static_cast<size_t>(list.IdxBuffer.size_in_bytes());
    void *memory = index_bytes ? cmd->api->upload(cmd, index_bytes, &indices) : nullptr;
    if (!memory)
        return;
    memcpy(memory, list.IdxBuffer.Data, index_bytes);
    cmd->api->bind_indices(cmd, &indices, sizeof(ImDrawIdx));
    gobo_bind_data(cmd, SLOT_VERTICES, list.VtxBuffer.Data,
                   static_cast<uint64_t>(list.VtxBuffer.size_in_bytes()));
    for (const ImDrawCmd &draw : list.CmdBuffer) {
        const auto left = static_cast<int32_t>(std::clamp(draw.ClipRect.x, 0.0f, size.x));
        const auto top = static_cast<int32_t>(std::clamp(draw.ClipRect.y, 0.0f, size.y));
        const auto right = static_cast<int32_t>(std::clamp(draw.ClipRect.z, 0.0f, size.x));
        const auto bottom = static_cast<int32_t>(std::clamp(draw.ClipRect.w, 0.0f, size.y));
        if (right <= left || bottom <= top || !draw.ElemCount)
            continue;
        bind_layer(cmd, draw.TextureId != ImTextureID{}, size);
        cmd->api->set_scissor(cmd, left, top, static_cast<uint32_t>(right - left),
                              static_cast<uint32_t>(bottom - top));
        cmd->api->draw_indexed(cmd, draw.ElemCount, 1, draw.IdxOffset,
                               static_cast<int32_t>(draw.VtxOffset));
    }
}

void draw_panels(gobo_task *task, gobo_cmd *cmd)
{
    Session &session = *state_of(task).session;
    TextureView &view = session.panels.texture;
    const gobo_resource tap = build_of(task).tap;
    view.size[0] = tap ? gobo_info(task, tap).width : 0;
    view.size[1] = tap ? gobo_info(task, tap).height : 0;

    view.shown = view.asked;
    const gobo_resource thumbnails = build_of(task).thumbnails;
    const auto atlas = thumbnails ? gobo_info(task, thumbnails) : gobo_resource_info{};
    session.panels.atlas_size = {static_cast<float>(atlas.width), static_cast<float>(atlas.height)};

    const Current current(session.context);
    const ImDrawData &data = session.update(task);
    draw_backdrop(task, cmd, session.panels);
    cmd->api->bind_pipeline(cmd, build_of(task).panels);
    for (int i = 0; i < data.CmdListsCount; i++)
        draw_list(cmd, *data.CmdLists[i], data.DisplaySize);
}

void probe(gobo_task *task, gobo_cmd *cmd)
{
    TextureView &view = state_of(task).session->panels.texture;
    if (view.open && view.fit_due && view.shown == view.wanted) {
        view.fit_due = false;
        for (uint32_t i = 0; i < SAMPLED_ROWS; i++) {
            gobo_region row = {build_of(task).tap};
            row.y = (2 * i + 1) * view.size[1] / (2 * SAMPLED_ROWS);
            row.width = view.size[0];
            row.height = 1;
            cmd->api->read_back(cmd, &row, i + 1 < SAMPLED_ROWS ? READ_ROW : READ_LAST_ROW);
        }
    }
    if (!view.open || view.texel[0] < 0)
        return;
    gobo_region texel = {build_of(task).tap};
    texel.x = static_cast<uint32_t>(view.texel[0]);
    texel.y = static_cast<uint32_t>(view.texel[1]);
    texel.width = texel.height = 1;
    cmd->api->read_back(cmd, &texel, READ_TEXEL);
}

void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    guarded(task, [=] { (id == PASS_PANELS ? draw_panels : probe)(task, cmd); });
}

void event(gobo_task *task, uint32_t id, const gobo_event *readback)
{
    TextureView &view = state_of(task).session->panels.texture;
    const auto *values = static_cast<const float *>(readback->data);
    guarded(task, [&] {
        if (id == READ_TEXEL)
            std::copy_n(values, GOBO_COUNT(view.value), view.value);
        else
            view.samples.insert(view.samples.end(), values,
                                values + readback->bytes / sizeof(float));
        if (id == READ_LAST_ROW)
            fit_range(view);
    });
}

const void *extension(const char *id)
{
    static constexpr gobo_overlay_api overlay = {sizeof overlay, THUMBNAIL_WIDTH};
    return std::strcmp(id, GOBO_EXT_OVERLAY) == 0 ? &overlay : nullptr;
}

constexpr gobo_port ports[] = {
    {"source", "The picture to draw over", nullptr, nullptr, GOBO_TEXTURE, 0, GOBO_FORMATS_COLOR},
    {"output", "The picture with the panels", nullptr, nullptr, GOBO_TEXTURE, GOBO_PORT_OUTPUT},
};
constexpr gobo_tables tables = {sizeof tables, GOBO_COUNT(ports), sizeof(gobo_port), 0, 0, 0,
                                ports};

constexpr gobo_task_type describe_type()
{
    gobo_task_type type = {sizeof type};
    type.id = "inspector";
    type.doc = "The editor of gobo view, which adds this task itself";
    type.tables = &tables;
    type.state_size = sizeof(State);
    type.build_size = sizeof(Build);
    type.init = init;
    type.record = record;
    type.execute = execute;
    type.event = event;
    type.destroy = destroy;
    type.extension = extension;
    return type;
}

constexpr gobo_task_type type = describe_type();
constexpr const gobo_task_type *types[] = {&type, nullptr};
constexpr const char *extensions[] = {GOBO_EXT_INPUT, GOBO_EXT_INSPECT, nullptr};
constexpr gobo_plugin plugin = {sizeof plugin, 0, "inspector", "2.0", types, extensions};

} // namespace

const gobo_plugin *gobo_plugin_entry(uint32_t)
{
    return &plugin;
}
