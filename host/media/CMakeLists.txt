gobo_host_part(media exr.cpp)

# Static libraries are linked in this order, so each comes before those that it needs.
find_package(OpenEXR 3.1 CONFIG REQUIRED)
target_link_libraries(gobo_media PRIVATE OpenEXR::OpenEXR)
gobo_use_library(gobo_media tiffio.h tiff)
gobo_use_library(gobo_media png.h png)
gobo_use_library(gobo_media jpeglib.h jpeg)
gobo_use_library(gobo_media webp/demux.h webpdemux)
gobo_use_library(gobo_media webp/decode.h webp)
gobo_use_library(gobo_media lcms2.h lcms2)
gobo_use_library(gobo_media libexif/exif-data.h exif)
gobo_use_library(gobo_media libdeflate.h deflate)
gobo_use_library(gobo_media zlib.h z)
