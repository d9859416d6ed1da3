// Hands input events to the current ImGui context, in the way that its version takes them.
#ifndef INSPECTOR_FEED_H
#define INSPECTOR_FEED_H

#include <gobo/ext/input.h>

void start_feeding();
void feed(const gobo_input_event &event);
// The system repeats keys, so each press lasts one of ImGui's frames.
void release_keys();

#endif
