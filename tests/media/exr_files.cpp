#include "exr_files.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputPart.h>

#include <list>
#include <vector>

using Imath::Box2i;
using Imath::V2f;
using Imath::V2i;

static_assert(int{EXR_COMPRESSIONS} <= Imf::NUM_COMPRESSION_METHODS);

static Imf::Header header_of(const exr_part &part)
{
    V2i origin(part.origin[0], part.origin[1]), size(EXR_WIDTH, EXR_HEIGHT), one(1, 1);
    V2i shown = part.display_size[0] ? V2i(part.display_size[0], part.display_size[1]) : size;
    Imf::Header header(Box2i({0, 0}, shown - one), Box2i(origin, origin + size - one));
    header.compression() = static_cast<Imf::Compression>(part.compression);
    header.lineOrder() = part.bottom_up ? Imf::DECREASING_Y : Imf::INCREASING_Y;
    header.setType(part.tiled ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (part.name)
        header.setName(part.name);
    if (part.tiled)
        header.setTileDescription(Imf::TileDescription(8, 24));
    if (const float *xy = part.primaries)
        Imf::addChromaticities(
            header, {V2f(xy[0], xy[1]), V2f(xy[2], xy[3]), V2f(xy[4], xy[5]), V2f(xy[6], xy[7])});
    for (const exr_channel *channel = part.channels; channel->name; channel++)
        header.channels().insert(channel->name, Imf::Channel(part.floats ? Imf::FLOAT : Imf::HALF));
    return header;
}

template <typename Number>
static void write_part(Imf::MultiPartOutputFile &file, int index, const exr_part &part)
{
    Imf::FrameBuffer slices;
    std::list<std::vector<Number>> planes;
    for (const exr_channel *channel = part.channels; channel->name; channel++) {
        std::vector<Number> &plane = planes.emplace_back();
        for (int i = 0; i < EXR_WIDTH * EXR_HEIGHT; i++)
            plane.push_back(channel->value *
                            (channel->flat ? 1 : exr_ramp(i % EXR_WIDTH, i / EXR_WIDTH)));
        slices.insert(channel->name,
                      Imf::Slice::Make(part.floats ? Imf::FLOAT : Imf::HALF, plane.data(),
                                       file.header(index).dataWindow()));
    }
    if (part.tiled) {
        Imf::TiledOutputPart out(file, index);
        out.setFrameBuffer(slices);
        out.writeTiles(0, out.numXTiles() - 1, 0, out.numYTiles() - 1);
    } else {
        Imf::OutputPart out(file, index);
        out.setFrameBuffer(slices);
        out.writePixels(EXR_HEIGHT);
    }
}

void exr_write(const char *path, const exr_part *parts)
{
    std::vector<Imf::Header> headers;
    for (const exr_part *part = parts; part->channels[0].name; part++)
        headers.push_back(header_of(*part));
    Imf::MultiPartOutputFile file(path, headers.data(), static_cast<int>(headers.size()));
    for (int i = 0; i < file.parts(); i++)
        (parts[i].floats ? write_part<float> : write_part<half>)(file, i, parts[i]);
}

void exr_write_chroma(const char *path, float red, float green, float blue)
{
    std::vector<Imf::Rgba> pixels;
    for (int i = 0; i < EXR_WIDTH * EXR_HEIGHT; i++) {
        float ramp = exr_ramp(i % EXR_WIDTH, i / EXR_WIDTH);
        pixels.emplace_back(red * ramp, green * ramp, blue * ramp);
    }
    Imf::RgbaOutputFile file(path, EXR_WIDTH, EXR_HEIGHT, Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data(), 1, EXR_WIDTH);
    file.writePixels(EXR_HEIGHT);
}

void exr_read_row(const char *path, float *rgba)
{
    Imf::InputFile file(path);
    Imf::FrameBuffer slices;
    for (const char *name : {"R", "G", "B", "A"})
        slices.insert(name,
                      Imf::Slice(Imf::FLOAT, reinterpret_cast<char *>(rgba++), 4 * sizeof(float)));
    file.setFrameBuffer(slices);
    file.readPixels(0);
}
