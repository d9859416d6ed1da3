// Filament 1.9 on Vulkan, set up as its samples are, doing the work of Gobo's plain graph.
#include "player.h"

// Filament's headers count on these.
#include <cstddef>
#include <cstring>
#include <limits>
#include <memory>

#include <filament/Camera.h>
#include <filament/Engine.h>
#include <filament/IndexBuffer.h>
#include <filament/IndirectLight.h>
#include <filament/LightManager.h>
#include <filament/MaterialInstance.h>
#include <filament/RenderableManager.h>
#include <filament/Renderer.h>
#include <filament/Scene.h>
#include <filament/Skybox.h>
#include <filament/SwapChain.h>
#include <filament/Texture.h>
#include <filament/VertexBuffer.h>
#include <filament/View.h>
#include <filament/Viewport.h>
#include <geometry/SurfaceOrientation.h>
#include <gltfio/AssetLoader.h>
#include <gltfio/ResourceLoader.h>
#include <utils/EntityManager.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <vector>

using namespace filament;
using math::float3;
using utils::Entity;

struct player {
    const workload *work;
    Engine *engine;
    SwapChain *chain;
    Renderer *renderer;
    Scene *scene;
    View *view;
    gltfio::MaterialProvider *materials;
    VertexBuffer *movers;
    cube_mesh cube;
    math::ubyte4 sky[6]; // the driver's thread reads it some time after it is given it
};

namespace
{

void require(bool done, const char *failure)
{
    if (done)
        return;
    std::fprintf(stderr, "%s\n", failure);
    std::_Exit(EXIT_FAILURE);
}

template <typename T> float3 vector_of(const T values[3])
{
    return {values[0], values[1], values[2]};
}

Entity add_entity(player *self)
{
    Entity entity = utils::EntityManager::get().create();
    self->scene->addEntity(entity);
    return entity;
}

void add_file(player *self)
{
    std::ifstream file(self->work->file, std::ios::binary);
    std::vector<uint8_t> json(std::istreambuf_iterator<char>(file), {});
    gltfio::AssetLoader *loader = gltfio::AssetLoader::create({self->engine, self->materials});
    gltfio::FilamentAsset *asset = loader->createAssetFromJson(json.data(), json.size());
    require(asset && gltfio::ResourceLoader({self->engine, self->work->file, true, false})
                         .loadResources(asset),
            "gltfio cannot read the file");
    asset->releaseSourceData();
    self->scene->addEntities(asset->getEntities(), asset->getEntityCount());
}

// The driver's thread reads the items some time later, and then frees them.
template <typename T> backend::BufferDescriptor hand_over(std::vector<T> items)
{
    auto *kept = new std::vector<T>(std::move(items));
    return {kept->data(), kept->size() * sizeof(T),
            [](void *, size_t, void *user) { delete static_cast<std::vector<T> *>(user); }, kept};
}

void place_cubes(player *self, VertexBuffer *vertices, uint32_t first, uint32_t count,
                 int32_t frame)
{
    std::vector<float3> positions;
    positions.reserve(size_t(count) * CUBE_VERTICES);
    for (uint32_t i = first; i < first + count; i++) {
        cube_place at = field_cube(self->work, i, frame);
        for (const float *corner : self->cube.positions)
            positions.push_back(vector_of(at.centre) + vector_of(at.scale) * vector_of(corner));
    }
    vertices->setBufferAt(*self->engine, 0, hand_over(std::move(positions)));
}

// Filament 1.9 has no instancing, and on NVIDIA its Vulkan back end aborts at 400 renderables.
// So cubes are merged into one mesh, as its users would have to do.
VertexBuffer *add_cubes(player *self, MaterialInstance *material, uint32_t first, uint32_t count)
{
    Engine &engine = *self->engine;
    math::short4 one[CUBE_VERTICES];
    std::unique_ptr<geometry::SurfaceOrientation>(
        geometry::SurfaceOrientation::Builder()
            .vertexCount(CUBE_VERTICES)
            .normals(reinterpret_cast<const float3 *>(self->cube.normals))
            .build())
        ->getQuats(one, CUBE_VERTICES);
    std::vector<math::short4> frames;
    std::vector<uint32_t> corners;
    for (uint32_t i = 0; i < count; i++) {
        frames.insert(frames.end(), std::begin(one), std::end(one));
        for (uint32_t corner : self->cube.indices)
            corners.push_back(i * CUBE_VERTICES + corner);
    }
    VertexBuffer *vertices = VertexBuffer::Builder()
                                 .vertexCount(count * CUBE_VERTICES)
                                 .bufferCount(2)
                                 .attribute(POSITION, 0, VertexBuffer::AttributeType::FLOAT3)
                                 .attribute(TANGENTS, 1, VertexBuffer::AttributeType::SHORT4)
                                 .normalized(TANGENTS)
                                 .build(engine);
    place_cubes(self, vertices, first, count, 0);
    vertices->setBufferAt(engine, 1, hand_over(std::move(frames)));
    IndexBuffer *indices = IndexBuffer::Builder().indexCount(count * CUBE_INDICES).build(engine);
    indices->setBuffer(engine, hand_over(std::move(corners)));
    RenderableManager::Builder(1)
        .boundingBox({{0, 1, 0}, {FIELD_WIDTH * 0.52f, 1.2f, FIELD_WIDTH * 0.52f}})
        .geometry(0, RenderableManager::PrimitiveType::TRIANGLES, vertices, indices)
        .material(0, material)
        .castShadows(true)
        .build(engine, add_entity(self));
    return vertices;
}

void add_field(player *self)
{
    Engine &engine = *self->engine;
    const workload *work = self->work;
    self->cube = field_mesh();
    gltfio::MaterialKey key{};
    gltfio::UvMap uvs{};
    MaterialInstance *material = self->materials->createMaterialInstance(&key, &uvs);
    material->setParameter("baseColorFactor", math::float4(vector_of(field_color), 1));
    material->setParameter("roughnessFactor", field_roughness);

    if (work->movers)
        self->movers = add_cubes(self, material, 0, work->movers);
    add_cubes(self, material, work->movers, work->cubes + 1 - work->movers);
    for (uint32_t i = 0; i < self->work->lamps; i++) {
        field_lamp lamp = field_lamp_at(self->work, i);
        LightManager::Builder(LightManager::Type::POINT)
            .position(vector_of(lamp.position))
            .color(vector_of(lamp.color))
            .intensityCandela(lamp.candela)
            .falloff(lamp.range)
            .build(engine, add_entity(self));
    }
}

void add_daylight(player *self)
{
    Engine &engine = *self->engine;
    LightManager::ShadowOptions shadows;
    shadows.mapSize = WORKLOAD_SHADOW_SIZE;
    LightManager::Builder(LightManager::Type::DIRECTIONAL)
        .direction(normalize(vector_of(workload_sun_direction)))
        .intensity(workload_sun_lux)
        .castShadows(true)
        .shadowOptions(shadows)
        .build(engine, add_entity(self));

    std::fill(std::begin(self->sky), std::end(self->sky), math::ubyte4(255));
    Texture *cube = Texture::Builder()
                        .sampler(Texture::Sampler::SAMPLER_CUBEMAP)
                        .format(Texture::InternalFormat::RGBA8)
                        .build(engine);
    cube->setImage(engine, 0,
                   {self->sky, sizeof self->sky, Texture::Format::RGBA, Texture::Type::UBYTE},
                   Texture::FaceOffsets(sizeof *self->sky));
    const float3 irradiance(1);
    self->scene->setIndirectLight(IndirectLight::Builder()
                                      .reflections(cube)
                                      .irradiance(1, &irradiance)
                                      .intensity(workload_ambient_nits)
                                      .build(engine));
    self->scene->setSkybox(
        Skybox::Builder().color({float3(workload_ambient_nits), 1}).build(engine));
}

void add_view(player *self)
{
    const workload *work = self->work;
    Camera *camera = self->engine->createCamera(utils::EntityManager::get().create());
    camera->setProjection(WORKLOAD_FOV_DEGREES, double(work->width) / work->height, 0.1, 100);
    camera->lookAt(vector_of(work->eye), vector_of(work->target), {0, 1, 0});
    camera->setExposure(1);
    self->view = self->engine->createView();
    self->view->setScene(self->scene);
    self->view->setCamera(camera);
    self->view->setViewport({0, 0, work->width, work->height});
    self->view->setAntiAliasing(View::AntiAliasing::FXAA);
}

} // namespace

player *player_open(const workload *work)
{
    auto *self = new player{work, Engine::create(Engine::Backend::VULKAN)};
    require(self->engine, "Filament found no Vulkan device");
    self->chain =
        self->engine->createSwapChain(work->width, work->height, SwapChain::CONFIG_READABLE);
    self->renderer = self->engine->createRenderer();
    self->scene = self->engine->createScene();
    // Whichever serves it best: ready-made shaders start sooner, and generated ones draw faster.
    self->materials = work->start_only && work->file
                          ? gltfio::createUbershaderLoader(self->engine)
                          : gltfio::createMaterialGenerator(self->engine, true);
    if (work->file)
        add_file(self);
    else
        add_field(self);
    add_daylight(self);
    add_view(self);
    return self;
}

void player_draw(player *self, int32_t frame, unsigned char *pixels)
{
    const workload *work = self->work;
    if (self->movers)
        place_cubes(self, self->movers, 0, work->movers, frame);
    // False is only advice to skip the frame.
    self->renderer->beginFrame(self->chain);
    self->renderer->render(self->view);
    if (pixels)
        self->renderer->readPixels(0, 0, work->width, work->height,
                                   {pixels, size_t(work->width) * work->height * 4,
                                    Texture::Format::RGBA, Texture::Type::UBYTE});
    self->renderer->endFrame();
    if (pixels)
        player_wait(self);
}

void player_wait(player *self)
{
    self->engine->flushAndWait();
}

void player_report(player *, json_t *)
{
}

void player_close(player *self)
{
    Engine::destroy(self->engine);
    delete self;
}
