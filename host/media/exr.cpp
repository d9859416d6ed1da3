// OpenEXR, by its own library. Colour in these files is premultiplied by alpha.
#include "media/raster.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

using Pixel = std::array<float, 4>;
using Imath::Box2i;

constexpr int band_rows = 256; // the most that any compression packs together
constexpr int no_threads = 0;  // the library's pool belongs to the whole process

class Source : public Imf::IStream
{
  public:
    explicit Source(gobo_bytes file) : IStream("the file"), file_(file)
    {
    }

    bool read(char bytes[], int count) override
    {
        if (count < 0 || at_ > file_.size || static_cast<size_t>(count) > file_.size - at_)
            throw Iex::InputExc("It is cut short.");
        std::memcpy(bytes, file_.data + at_, static_cast<size_t>(count));
        at_ += static_cast<size_t>(count);
        return at_ < file_.size;
    }
    uint64_t tellg() override
    {
        return at_;
    }
    void seekg(uint64_t at) override
    {
        at_ = at;
    }

  private:
    gobo_bytes file_;
    uint64_t at_ = 0;
};

class Sink : public Imf::OStream
{
  public:
    explicit Sink(gobo_file_bytes *file) : OStream("the file"), file_(file)
    {
    }

    void write(const char bytes[], int count) override
    {
        if (!gobo_file_bytes_put(file_, at_, bytes, static_cast<size_t>(count)))
            throw std::bad_alloc();
        at_ += static_cast<size_t>(count);
    }
    uint64_t tellp() override
    {
        return at_;
    }
    void seekp(uint64_t at) override
    {
        at_ = at;
    }

  private:
    gobo_file_bytes *file_;
    uint64_t at_ = 0;
};

// ---- Choosing the picture among a file's parts and layers ----

struct Layer {
    int part = 0;
    std::string name;
    std::array<std::string, 4> channels; // an empty name is a channel that the file lacks
    bool grey = false, chroma = false;
    int rank = 0; // the highest is shown, and the first of those
};

std::string lower(std::string text)
{
    for (char &letter : text)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

std::string find_channel(const Imf::ChannelList &list, const std::string &layer,
                         std::initializer_list<const char *> names)
{
    for (const char *name : names) {
        std::string whole = layer.empty() ? name : layer + "." + name;
        if (list.findChannel(whole))
            return whole;
    }
    return "";
}

// Whether a layer or a part has a name that renderers give to the finished picture.
bool names_the_picture(const std::string &name)
{
    std::string last = lower(name.substr(name.rfind('.') + 1));
    return last == "combined" || last == "beauty" || last == "rgba" || last == "rgb";
}

Layer describe_layer(const Imf::Header &header, int part, const std::string &name)
{
    const Imf::ChannelList &list = header.channels();
    Layer layer{part,
                name,
                {find_channel(list, name, {"R", "r", "red"}),
                 find_channel(list, name, {"G", "g", "green"}),
                 find_channel(list, name, {"B", "b", "blue"}),
                 find_channel(list, name, {"A", "a", "alpha"})}};
    int colors = static_cast<int>(std::count_if(layer.channels.begin(), layer.channels.end() - 1,
                                                [](auto &channel) { return !channel.empty(); }));
    // A Y beside an X is part of a vector, such as a normal.
    if (!colors && find_channel(list, name, {"X", "x"}).empty()) {
        layer.channels[0] = find_channel(list, name, {"Y", "y"});
        layer.grey = !layer.channels[0].empty();
        layer.chroma = layer.grey && !find_channel(list, name, {"RY", "BY"}).empty();
    }
    if (colors || layer.grey) {
        bool named = names_the_picture(name.empty() && header.hasName() ? header.name() : name);
        layer.rank = 1 + (colors == 3 || layer.chroma) + (name.empty() || named ? 2 : 0) +
                     (name.empty() && (named || !header.hasName()) ? 2 : 0);
    }
    return layer;
}

// A file with no colour at all, such as one of depth or of a mask, shows its first channel as grey.
Layer choose_layer(const Imf::MultiPartInputFile &file)
{
    const Imf::ChannelList &first = file.header(0).channels();
    if (first.begin() == first.end())
        throw Iex::InputExc("It has no channels.");
    Layer best{0, "", {first.begin().name()}, true};
    for (int part = 0; part < file.parts(); part++) {
        std::set<std::string> names;
        file.header(part).channels().layers(names);
        names.insert("");
        for (const std::string &name : names) {
            Layer layer = describe_layer(file.header(part), part, name);
            if (layer.rank > best.rank)
                best = layer;
        }
    }
    return best;
}

// ---- Reading ----

uint32_t length(int low, int high)
{
    return static_cast<uint32_t>(high) - static_cast<uint32_t>(low) + 1;
}

// Fills the part of the display window that the data window covers; the rest stays transparent.
// read_rows(first, last, pixels) gives whole rows of the data window.
template <typename Read>
void read_bands(const Imf::Header &header, const gobo_raster &raster, Read read_rows)
{
    const Box2i &data = header.dataWindow(), &display = header.displayWindow();
    Box2i both({std::max(data.min.x, display.min.x), std::max(data.min.y, display.min.y)},
               {std::min(data.max.x, display.max.x), std::min(data.max.y, display.max.y)});
    if (both.isEmpty())
        return;
    size_t stride = length(data.min.x, data.max.x);
    std::vector<Pixel> band(stride * std::min<size_t>(band_rows, length(both.min.y, both.max.y)));
    for (int first = both.min.y; first <= both.max.y; first += band_rows) {
        int last = std::min(first + band_rows - 1, both.max.y);
        read_rows(Box2i({data.min.x, first}, {data.max.x, last}), band.data());
        for (int y = first; y <= last; y++) {
            auto *row =
                static_cast<Pixel *>(gobo_raster_row(&raster, length(display.min.y, y) - 1));
            std::copy_n(&band[stride * (y - first) + (both.min.x - data.min.x)],
                        length(both.min.x, both.max.x), row + (both.min.x - display.min.x));
        }
    }
}

size_t area(const Box2i &box)
{
    return size_t{length(box.min.x, box.max.x)} * length(box.min.y, box.max.y);
}

void read_channels(Imf::MultiPartInputFile &file, const Layer &layer, const gobo_raster &raster)
{
    Imf::InputPart part(file, layer.part);
    read_bands(part.header(), raster, [&](const Box2i &rows, Pixel *pixels) {
        std::fill_n(pixels, area(rows), Pixel{0, 0, 0, 1});
        Imf::FrameBuffer slices;
        for (size_t i = 0; i < 4; i++)
            if (!layer.channels[i].empty())
                slices.insert(layer.channels[i],
                              Imf::Slice::Make(Imf::FLOAT, &(*pixels)[i], rows, sizeof(Pixel)));
        part.setFrameBuffer(slices);
        part.readPixels(rows.min.y, rows.max.y);
        for (size_t i = 0; layer.grey && i < area(rows); i++)
            pixels[i][1] = pixels[i][2] = pixels[i][0];
    });
}

// Only the library's RGBA interface rebuilds colour from luminance and subsampled chroma.
void read_chroma(gobo_bytes bytes, const Layer &layer, const gobo_raster &raster)
{
    if (layer.part != 0)
        throw Iex::InputExc("Luminance and chroma can be read only from the first part.");
    Source source(bytes);
    Imf::RgbaInputFile file(source, layer.name, no_threads);
    read_bands(file.header(), raster, [&](const Box2i &rows, Pixel *pixels) {
        std::vector<Imf::Rgba> halves(area(rows));
        file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), rows), 1,
                            length(rows.min.x, rows.max.x));
        file.readPixels(rows.min.y, rows.max.y);
        std::transform(halves.begin(), halves.end(), pixels, [](const Imf::Rgba &it) {
            return Pixel{it.r, it.g, it.b, it.a};
        });
    });
}

void read_primaries(const Imf::Header &header, gobo_raster_tags &tags)
{
    if (!Imf::hasChromaticities(header))
        return;
    Imf::Chromaticities it = Imf::chromaticities(header);
    // These primaries mean that the channels are X, Y and Z themselves. Their white of equal energy
    // is not the scene's, so they are restated relative to sRGB's white and not adapted.
    if (it.red == Imath::V2f(1, 0) && it.green == Imath::V2f(0, 1) && it.blue == Imath::V2f(0, 0)) {
        it.white = Imf::Chromaticities().white;
        tags.exposure[0] = it.white.x / it.white.y;
        tags.exposure[1] = 1;
        tags.exposure[2] = (1 - it.white.x - it.white.y) / it.white.y;
    }
    const float xy[] = {it.red.x,  it.red.y,  it.green.x, it.green.y,
                        it.blue.x, it.blue.y, it.white.x, it.white.y};
    std::copy(std::begin(xy), std::end(xy), tags.primaries);
}

bool read_exr(gobo_bytes bytes, gobo_raster &raster, gobo_error *error)
{
    Source source(bytes);
    Imf::MultiPartInputFile file(source, no_threads);
    Layer layer = choose_layer(file);
    const Imf::Header &header = file.header(layer.part);
    const Box2i &data = header.dataWindow(), &display = header.displayWindow();
    if (!raster.pixels) {
        raster.width = length(display.min.x, display.max.x);
        raster.height = length(display.min.y, display.max.y);
        raster.depth = 32;
        raster.premultiplied = !layer.channels[3].empty();
        return gobo_image_check_size(length(data.min.x, data.max.x), length(data.min.y, data.max.y),
                                     error);
    }
    if (layer.chroma)
        read_chroma(bytes, layer, raster);
    else
        read_channels(file, layer, raster);
    if (layer.chroma || !layer.grey)
        read_primaries(header, raster.tags);
    return true;
}

// ---- Writing ----

Pixel premultiply(Pixel pixel)
{
    float alpha = pixel[3];
    if (alpha == 0)
        return std::signbit(alpha) ? Pixel{pixel[0], pixel[1], pixel[2], 0} : Pixel{};
    if (alpha > 0 && alpha < 1)
        return {pixel[0] * alpha, pixel[1] * alpha, pixel[2] * alpha, alpha};
    return pixel;
}

Imf::Header make_header(uint32_t width, uint32_t height)
{
    Imf::Header header(static_cast<int>(width), static_cast<int>(height));
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = 1; // higher levels take far longer, to save a few per cent
    Imf::addChromaticities(header, Imf::Chromaticities());
    return header;
}

bool write_channels(const gobo_channels &channels, gobo_file_bytes *bytes)
{
    Imf::Header header = make_header(channels.width, channels.height);
    for (const char *const *pair = channels.attributes; pair && pair[0] && pair[1]; pair += 2)
        header.insert(pair[0], Imf::StringAttribute(pair[1]));
    Imf::FrameBuffer slices;
    for (uint32_t i = 0; i < channels.count; i++) {
        header.channels().insert(channels.names[i], Imf::Channel(Imf::FLOAT));
        slices.insert(channels.names[i],
                      Imf::Slice::Make(Imf::FLOAT, channels.values + i, header.dataWindow(),
                                       channels.count * sizeof(float)));
    }
    Sink sink(bytes);
    Imf::OutputFile file(sink, header, no_threads);
    file.setFrameBuffer(slices);
    file.writePixels(static_cast<int>(channels.height));
    return true;
}

bool write_exr(const gobo_raster &raster, gobo_file_bytes *bytes)
{
    static const char *const names[] = {"R", "G", "B", "A"};
    Imf::Header header = make_header(raster.width, raster.height);
    // One row of memory stands for every row of the picture in turn.
    std::vector<Pixel> row(raster.width);
    Imf::FrameBuffer slices;
    for (size_t i = 0; i < 4; i++) {
        header.channels().insert(names[i], Imf::Channel(Imf::FLOAT));
        slices.insert(names[i], Imf::Slice(Imf::FLOAT, reinterpret_cast<char *>(&row[0][i]),
                                           sizeof(Pixel), 0));
    }
    Sink sink(bytes);
    Imf::OutputFile file(sink, header, no_threads);
    file.setFrameBuffer(slices);
    for (uint32_t y = 0; y < raster.height; y++) {
        const auto *pixels = static_cast<const Pixel *>(gobo_raster_row(&raster, y));
        std::transform(pixels, pixels + raster.width, row.begin(), premultiply);
        file.writePixels(1);
    }
    return true;
}

template <typename Work> bool catching(gobo_error *error, Work work)
{
    try {
        return work();
    } catch (const std::bad_alloc &) {
        return gobo_error_memory(error);
    } catch (const std::exception &problem) {
        // The library's messages start with a sentence that names the stream, and then give the
        // cause.
        const char *text = problem.what(), *named = std::strstr(text, "\"the file\". ");
        return gobo_error_as(error, MALFORMED, "%s", named ? std::strchr(named, '.') + 2 : text);
    }
}

} // namespace

bool gobo_exr_read(gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    return catching(error, [&] { return read_exr(file, *raster, error); });
}

bool gobo_exr_has_channels(gobo_bytes file, const gobo_channels *channels, gobo_error *error)
{
    return catching(error, [&] {
        Source source(file);
        Imf::MultiPartInputFile parts(source, no_threads);
        for (uint32_t i = 0; i < channels->count; i++)
            if (!parts.header(0).channels().findChannel(channels->names[i]))
                return gobo_error_as(error, MISSING, "it has no channel '%s'", channels->names[i]);
        return true;
    });
}

bool gobo_exr_write(const gobo_raster *raster, gobo_file_bytes *file, gobo_error *error)
{
    return catching(error, [&] { return write_exr(*raster, file); });
}

bool gobo_exr_write_channels(const gobo_channels *channels, gobo_file_bytes *file,
                             gobo_error *error)
{
    return catching(error, [&] { return write_channels(*channels, file); });
}
