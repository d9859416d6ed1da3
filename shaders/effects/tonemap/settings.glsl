// What the passes of tonemap share.

layout(push_constant) uniform Settings {
    vec2 auto_range;
    float auto_speed;
    float exposure;
    float to_light; // undoes the pre-exposure
    int curve;
    bool automatic;
    bool is_new;
    bool dither;
    bool straight;
    bool for_power; // the screen decodes with a power of 2.2
};

// Two histograms of log2 brightness, as stored: of what has depth, and of the background.
const int BINS = 256;
const int SUBJECT = 0, BACKGROUND = BINS;
const float LOWEST_STOP = -22.0, STOPS_PER_BIN = 0.1875;
