/* assets.h: the scripts and styles of this folder, as text with a terminator. The build defines them with `embed`. */
#pragma once

extern const unsigned char asset_page_css[];
extern const unsigned char asset_picture_css[];
extern const unsigned char asset_picture_js[];
extern const unsigned char asset_page_js[];
