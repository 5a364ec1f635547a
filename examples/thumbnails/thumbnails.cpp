// Works out the size of each upload's thumbnail, one thread an upload.
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

struct Codec {
    const char *extension;
    int bytes_per_pixel;
};

struct Upload {
    const char *name;
    int width, height;
    long thumbnail_bytes;
};

static std::vector<Codec> codecs = {{".png", 4}, {".jpg", 3}, {".gif", 1}};

static const Codec *codec_for(const char *name) {
    const Codec *match = nullptr;
    for (const Codec &codec : codecs) {
        if (std::strstr(name, codec.extension) != nullptr) match = &codec;
    }
    return match;
}

static void shrink(Upload *upload) {
    const Codec *codec = codec_for(upload->name);
    upload->thumbnail_bytes = long{upload->width / 8} * (upload->height / 8) * codec->bytes_per_pixel;
}

int main() {
    std::vector<Upload> uploads = {{"logo.png", 512, 512, 0}, {"beach.jpeg", 4032, 3024, 0}, {"cat.gif", 320, 240, 0}};
    std::vector<std::thread> workers;
    for (Upload &upload : uploads) workers.emplace_back(shrink, &upload);
    for (std::thread &worker : workers) worker.join();
    for (const Upload &upload : uploads) std::printf("%s: %ld bytes\n", upload.name, upload.thumbnail_bytes);
}
