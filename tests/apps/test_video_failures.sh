# Bad videos, bad options and interruptions. None may leave a file, or harm an old one.
source "$GOBO_SOURCE/tests/apps/video.sh"

ff "${pattern[@]}" -c:v ffv1 clip.mkv
mkdir out
echo old >out/old.mp4
run=("$gobo" render -o out/old.mp4)

# A playlist under any name, though what it names is there to be read.
printf "ffconcat version 1.0\nfile clip.mkv\n" >list.mp4
printf '#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nclip.mkv\n#EXT-X-ENDLIST\n' >list.m3u8
refused 1 "may not open other files" "${run[@]}" --input list.mp4
refused 1 "may not open other files" "${run[@]}" --input list.m3u8

echo words >text.mp4
refused 1 "text.mp4: " "${run[@]}" --input text.mp4
head -c $(($(wc -c <clip.mkv) - 300)) clip.mkv >short.mkv
refused 1 "short.mkv: damaged or cut short after" "${run[@]}" --input short.mkv
refused 1 "did you mean 'libx264'" "${run[@]}" --input clip.mkv --codec libx246
refused 1 "no option 'crff'" "${run[@]}" --input clip.mkv --codec-option crff=1
refused 1 "dnxhd: video parameters" "$gobo" render --input clip.mkv --codec dnxhd -o out/new.mov
refused 1 "cannot hold ffv1" "${run[@]}" --input clip.mkv --codec ffv1
refused 1 "the last frame of clip.mkv is 5" "${run[@]}" --input clip.mkv --frames 6:9
refused 1 "needs frames" "${flat[@]}" -o out/old.mp4
refused 2 "--resume needs" "${run[@]}" --input clip.mkv --resume
refused 2 "need a video" "$gobo" render --codec ffv1 -o a.png
ln -s /dev/full full.mkv
refused 1 "No space left" "$gobo" render --input clip.mkv -o full.mkv

# Even a process that is killed outright leaves nothing but a hidden file, and that only where the
# file system has no files without a name.
for signal in TERM KILL; do
    : >log.txt
    "${flat[@]}" --size 2x2 --frames 0:999999999 --add tint --set tint.log=true -o out/old.mp4 \
        2>log.txt &
    eventually grep -q '\[20 ' log.txt
    kill -$signal $!
    ! wait $! || fail "an interrupted run succeeded"
    [[ $signal == KILL ]] || equal "$(ls -A out)" old.mp4
done
equal "$(ls out) $(cat out/old.mp4)" "old.mp4 old"

# Only a command that meets a video loads FFmpeg.
picture 1,2,3 in.png
LD_DEBUG=files "$gobo" render --input in.png -o out.png 2>loaded.txt
grep -q libgobo loaded.txt || fail "the loader did not list what it loads"
! grep libav loaded.txt || fail "FFmpeg was loaded for a picture"
