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
#include <filament/TransformManager.h>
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
    std::vector<Entity> movers;

    // The driver's thread reads these some time after it is given them.
    cube_mesh cube;
    math::short4 frames[CUBE_VERTICES];
    math::ubyte4 sky[6];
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

math::mat4f matrix_of(const cube_place &at)
{
    return math::mat4f::translation(vector_of(at.centre)) *
           math::mat4f::scaling(vector_of(at.scale));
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

VertexBuffer *make_cube_vertices(player *self)
{
    std::unique_ptr<geometry::SurfaceOrientation> orientation(
        geometry::SurfaceOrientation::Builder()
            .vertexCount(CUBE_VERTICES)
            .normals(reinterpret_cast<const float3 *>(self->cube.normals))
            .build());
    orientation->getQuats(self->frames, CUBE_VERTICES);
    VertexBuffer *vertices = VertexBuffer::Builder()
                                 .vertexCount(CUBE_VERTICES)
                                 .bufferCount(2)
                                 .attribute(POSITION, 0, VertexBuffer::AttributeType::FLOAT3)
                                 .attribute(TANGENTS, 1, VertexBuffer::AttributeType::SHORT4)
                                 .normalized(TANGENTS)
                                 .build(*self->engine);
    vertices->setBufferAt(*self->engine, 0, {self->cube.positions, sizeof self->cube.positions});
    vertices->setBufferAt(*self->engine, 1, {self->frames, sizeof self->frames});
    return vertices;
}

void add_field(player *self)
{
    Engine &engine = *self->engine;
    self->cube = field_mesh();
    VertexBuffer *vertices = make_cube_vertices(self);
    IndexBuffer *indices = IndexBuffer::Builder().indexCount(CUBE_INDICES).build(engine);
    indices->setBuffer(engine, {self->cube.indices, sizeof self->cube.indices});
    gltfio::MaterialKey key{};
    gltfio::UvMap uvs{};
    MaterialInstance *material = self->materials->createMaterialInstance(&key, &uvs);
    material->setParameter("baseColorFactor", math::float4(vector_of(field_color), 1));
    material->setParameter("roughnessFactor", field_roughness);

    for (uint32_t i = 0; i <= self->work->cubes; i++) {
        Entity entity = add_entity(self);
        engine.getTransformManager().create(entity, {}, matrix_of(field_cube(self->work, i, 0)));
        RenderableManager::Builder(1)
            .boundingBox({{0, 0, 0}, {1, 1, 1}})
            .geometry(0, RenderableManager::PrimitiveType::TRIANGLES, vertices, indices)
            .material(0, material)
            .castShadows(true)
            .build(engine, entity);
        if (i < self->work->movers)
            self->movers.push_back(entity);
    }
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
    TransformManager &transforms = self->engine->getTransformManager();
    for (uint32_t i = 0; i < self->movers.size(); i++)
        transforms.setTransform(transforms.getInstance(self->movers[i]),
                                matrix_of(field_cube(work, i, frame)));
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
