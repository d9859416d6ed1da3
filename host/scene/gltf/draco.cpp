#include "scene/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

struct gltf_draco {
    std::vector<uint32_t> indices;
    std::vector<std::vector<unsigned char>> storage;
    std::map<uint32_t, gltf_draco_array> attributes;
};

namespace
{

uint32_t component_type(draco::DataType type)
{
    switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
    }
}

void add_attribute(gltf_draco &out, const draco::PointAttribute &attribute, uint32_t points)
{
    size_t size = size_t{attribute.num_components()} * draco::DataTypeLength(attribute.data_type());
    if (size != static_cast<size_t>(attribute.byte_stride()) || !attribute.buffer() ||
        (!attribute.is_mapping_identity() && attribute.indices_map_size() < points))
        throw std::runtime_error("an attribute is incomplete");
    std::vector<unsigned char> &bytes = out.storage.emplace_back(size * points);
    for (uint32_t point = 0; point < points; point++) {
        draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if ((value.value() + size_t{1}) * size > attribute.buffer()->data_size())
            throw std::runtime_error("a point has no value");
        attribute.GetValue(value, bytes.data() + point * size);
    }
    out.attributes[attribute.unique_id()] = {bytes.data(), points, attribute.num_components(),
                                             component_type(attribute.data_type())};
}

std::unique_ptr<gltf_draco> decode(const void *bytes, size_t size)
{
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(bytes), size);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        throw std::runtime_error(result.status().error_msg_string());
    const draco::Mesh &mesh = *result.value();
    auto out = std::make_unique<gltf_draco>();
    out->indices.reserve(size_t{mesh.num_faces()} * 3);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (draco::PointIndex point : mesh.face(face))
            out->indices.push_back(point.value());
    for (int32_t i = 0; i < mesh.num_attributes(); i++)
        add_attribute(*out, *mesh.attribute(i), mesh.num_points());
    return out;
}

} // namespace

gltf_draco *gltf_draco_decode(const void *bytes, size_t size, gobo_error *error)
{
    try {
        return decode(bytes, size).release();
    } catch (const std::exception &failure) {
        std::snprintf(error->message, sizeof error->message, "Draco cannot decode it: %s",
                      failure.what());
        return nullptr;
    }
}

void gltf_draco_free(gltf_draco *draco)
{
    delete draco;
}

gltf_draco_array gltf_draco_indices(const gltf_draco *draco)
{
    return {draco->indices.data(), static_cast<uint32_t>(draco->indices.size()), 1,
            component_type(draco::DT_UINT32)};
}

gltf_draco_array gltf_draco_attribute(const gltf_draco *draco, uint32_t id)
{
    auto found = draco->attributes.find(id);
    return found == draco->attributes.end() ? gltf_draco_array{} : found->second;
}
