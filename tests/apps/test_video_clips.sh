# What a clip keeps on its way through the command.
source "$GOBO_SOURCE/tests/apps/video.sh"
tags=stream=pix_fmt,sample_aspect_ratio,color_range,color_space,color_transfer,color_primaries

# Frames at uneven times, with sound that starts before them and ends after them.
ff "${pattern[@]}" -f lavfi -i sine=d=0.8 -vf 'settb=1/1000,setpts=N*N*20+N*10,setsar=3/2' \
    -vsync passthrough -enc_time_base 1/1000 -color_range pc -colorspace bt709 -color_trc bt709 \
    -color_primaries bt709 -metadata title=Café "a clip.MP4"
"$gobo" render --input "a clip.MP4" --codec ffv1 -o same.mkv --validate --stats stats.json
grep -q '"deliver video 0"' stats.json || fail "the passes are: $(grep name stats.json)"
cmp <(samples same.mkv) <(samples "a clip.MP4") || fail "a lossless codec changed the samples"
"$gobo" render --input "a clip.MP4" --plugins "$tint_1" --add tint --set tint.log=true \
    --time 1 -o copy.mp4 -o copy.webm -o %d.png 2>log.txt
equal "$(grep -o '\[.*\]' log.txt | xargs)" "[0 1 cut] [1 1.03] [2 1.1] [3 1.21] [4 1.36] [5 1.55]"
for file in same.mkv copy.mp4 copy.webm; do
    near 0 "$(probe $file v frame=pts_time)" "0 0.03 0.1 0.21 0.36 0.55"
    equal "$(probe $file v $tags | sed s/yuvj/yuv/)" "3:2 yuv420p pc bt709 bt709 bt709"
done
for file in same.mkv copy.mp4; do
    equal "$(ff -i $file -map a -c copy -f md5 -)" "$(ff -i "a clip.MP4" -map a -c copy -f md5 -)"
done
equal "$(probe copy.mp4 a packet=pts_time)" "$(probe "a clip.MP4" a packet=pts_time)"
equal "$(probe copy.mp4 v format_tags=title)" Café
# WebM cannot hold AAC.
grep -q "aac sound, so it is encoded again" log.txt || fail "no word of the sound: $(cat log.txt)"
near 0.05 "$(ff -i copy.webm -map a -f u8 - | wc -c | awk '{ print $1 / 48000 }')" 0.8
near 0.001 "$(probe copy.webm a stream=start_time)" -0.0065 # the 312 samples that Opus leads with

# A part starts at time 0, and has the sound that goes with it. A picture gets square pixels.
"$gobo" render --input "a clip.MP4" --frames 3:4 -o part.mov
near 0 "$(probe part.mov v frame=pts_time)" "0 0.15"
near 0.04 "$(probe part.mov a stream=duration)" 0.34
"$gobo" render --input "a clip.MP4" --time 0.3 --size 32x18 -o still.png
cmp still.png 3.png || fail "the still is not the frame that is shown at its time"
"$gobo" render --input "a clip.MP4" -o wide.png
equal "$(probe wide.png v stream=width,height)" "48 18"

# A turned clip stays turned where the file can say so, and effects see it upright.
ff "${pattern[@]}" -frames 2 -qp 0 level.mp4
ff -i level.mp4 -c copy -metadata:s:v rotate=90 turned.mp4
"$gobo" render --input turned.mp4 --codec-option qp=0 -o turned.mov -o turned.mkv
equal "$(probe turned.mov v stream=width,height:stream_side_data=rotation)" "32 18 90"
equal "$(probe turned.mkv v stream=width,height)" "18 32"
for file in turned.mov turned.mkv; do
    cmp <(samples $file) <(samples turned.mp4) || fail "$file differs"
done
effect=("$gobo" render --input turned.mp4 --add color_grade --set color_grade.look=film -o -)
near 1 "$("${effect[@]}" | bytes)" "$("${effect[@]}" --no-fuse | bytes)"

# Limited-range BT.601: R = 1.164 (81 - 16) + 1.596 (200 - 128), and so on.
ff -f lavfi -i 'color=s=4x4,format=yuv420p,geq=81:90:200' -frames 1 -c:v ffv1 sd.mkv
near 1 "$("$gobo" render --input sd.mkv --size 1x1 -o - | bytes)" "191 32 0 255"

# PQ's code 723 is 1000 nits. Ten bits and the tags stay, until a tone curve is applied.
ff -f lavfi -i 'color=s=8x8,format=yuv420p10le,geq=723:512:512' -frames 1 -c:v ffv1 \
    -colorspace bt2020nc -color_trc smpte2084 -color_primaries bt2020 pq.mkv
"$gobo" render --input pq.mkv --codec-option qp=0 -o pq.mp4 -o light%d.exr
equal "$(probe pq.mp4 v $tags)" "1:1 yuv420p10le tv bt2020nc smpte2084 bt2020"
cmp <(samples pq.mp4) <(samples pq.mkv) || fail "ten bits changed"
near 0.03 "$(samples light0.exr | od -An -N4 -tf4)" "$(awk 'BEGIN { print 1000 / 203 }')"
"$gobo" render --input pq.mkv --add tonemap -o sdr.mp4
equal "$(probe sdr.mp4 v $tags)" "1:1 yuv420p10le tv bt709 bt709 bt709"
"$gobo" render --input pq.mkv --add tonemap --disable tonemap --codec ffv1 -o off.mkv
equal "$(probe off.mkv v stream=color_transfer)" smpte2084
cmp <(samples off.mkv) <(samples pq.mkv) || fail "a tone curve that is off changed the samples"

# A timecode stays, and so does each number of sound channels, whatever their order.
for channels in 3 4 7; do
    ff "${pattern[@]}" -f lavfi -i sine=d=0.2 -t 0.2 -ac $channels -c:a pcm_u8 -timecode 01:02:03:04 camera.mov
    "$gobo" render -q --input camera.mov -o camera.mp4 -o camera.webm 2>log.txt
    equal "$(probe camera.mp4 a stream=channels) $(probe camera.webm a stream=channels)" "$channels $channels"
done
equal "$(probe camera.mp4 v stream_tags=timecode | sed s/:4$/:04/)" 01:02:03:04

# Packed RGB with alpha, at an odd size.
ff "${pattern[@]}" -vf 'format=rgba,crop=31:17,colorchannelmixer=aa=0.6' -frames 2 -c:v png rgba.mov
"$gobo" render --input rgba.mov --codec ffv1 -o rgba.mkv
cmp <(samples rgba.mkv -pix_fmt rgba) <(samples rgba.mov) || fail "RGBA changed"
for codec in libvpx libvpx-vp9; do
    ff -i rgba.mov -c:v $codec -pix_fmt yuva420p -auto-alt-ref 0 alpha.webm
    near 2 "$("$gobo" render --input alpha.webm --frames 0 --size 1x1 -o - | tail -c 1 | bytes)" 153
done
ff "${pattern[@]}" -vf format=rgb48be,gblur -frames 2 deep%d.png
"$gobo" render --input deep%d.png --codec ffv1 -o deep.mkv
near 1 "$(samples deep.mkv -pix_fmt gbrp16 | od -An -v -tu2)" \
    "$(samples deep%d.png -pix_fmt gbrp16 | od -An -v -tu2)"

# A scene: the picture is blue, which BT.709 gives as 32, 240 and 118.
"${flat[@]}" --size 2x2 --frames 5:7 --fps 30000/1001 -o scene.mp4
near 0.00001 "$(probe scene.mp4 v frame=pts_time)" "0 0.033367 0.066733"
equal "$(probe scene.mp4 v $tags)" "1:1 yuv420p tv bt709 bt709 bt709"
near 1 "$(samples scene.mp4 -frames 1 | bytes)" "32 32 32 32 240 118"
