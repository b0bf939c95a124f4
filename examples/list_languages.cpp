// The library from C++: a list arrives one item at a time.
#include <iostream>
#include <un/posix.h>
#include <un/un.h>

static un_posix posix;

int main()
{
    un_language language;
    auto print = [](void *item) {
        std::cout << static_cast<un_language *>(item)->name << '\n';
        return std::cout.good();
    };

    if (un_posix_init(&posix, nullptr) != UN_OK) {
        std::cerr << posix.problem << '\n';
        return 1;
    }
    if (un_wait(&posix.client, un_language_list(&posix.client, &language, print, &language)) !=
        UN_OK) {
        std::cerr << un_cause_text(posix.client.error.cause) << '\n';
        return 1;
    }
    return 0;
}
