#!/bin/bash
# Pictures that FFmpeg and ImageMagick write, and what they make of Gobo's.
. "$GOBO_SOURCE/tests/apps/common.sh"
needs ffmpeg convert identify

# shows FILE "R G B A" TOLERANCE
shows() {
    local found
    found=$("$gobo" render --graph image --input "source=$1" -o - | od -An -tu1 -N4 | xargs)
    echo "$found $2" | awk -v most="$3" '{for (i = 1; i <= 4; i++) if (($i - $(i + 4)) ^ 2 > most ^ 2) exit 1}' ||
        fail "$1 shows $found, not $2"
}

# Light of 0.5, 0.25 and 0.125, in the planes G, B and R.
printf '\0\0\200\76\0\0\0\76\0\0\0\77' >light.raw
for compression in none zip16; do
    ffmpeg -v error -f rawvideo -pix_fmt gbrpf32le -s 1x1 -i light.raw -format half \
        -compression $compression $compression.exr
    shows $compression.exr "188 137 99 255" 0
done

convert -size 16x16 'xc:rgb(200,80,60)' -type TrueColor -depth 16 flat.png
convert flat.png -depth 8 -colorspace YCbCr -compress JPEG -quality 100 jpeg.tif
convert flat.png -compress Zip TIFF64:big.tif
convert flat.png -interlace PNG PNG8:interlaced.png
for file in flat.png big.tif interlaced.png; do shows $file "200 80 60 255" 0; done
shows jpeg.tif "200 80 60 255" 2

"$gobo" render --graph image --input source=flat.png -o out.jpg
[[ $(identify -format '%[profile:icc]' out.jpg) = *sRGB* ]] || fail "the JPEG does not say that it is sRGB"
