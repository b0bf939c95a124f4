# Usage: awk -v budgets='flash=N un=N ram=N' -f firmware-size.awk IMAGE.elf.map
# Prints an image's flash and static RAM by component, and fails if one of the three is over its
# budget or if an allocator is linked. Padding counts for what it follows.

function number(hex,    value, i) {
    for (i = 3; i <= length(hex); i++)
        value = value * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
    return value
}

function component(file) {
    if (file ~ /libbearssl/) return "BearSSL"
    if (file ~ /\.ltrans/) return "un"
    if (file ~ /\/lwip\//) return "lwIP"
    if (file ~ /\/trust_[a-z]*\.o$/) return "anchors"
    if (file ~ /\/obj\/[^\/]*\/boards\//) return "board"
    return file ~ /\.a\(/ ? "libc" : "example"
}

# Credit the bytes up to `address` to the input section that was seen last.
function advance(address) {
    if (section ~ /^\.(text|data)$/) flash[owner] += address - at
    if (section ~ /^\.(data|bss|retained)$/) ram[owner] += address - at
    at = address
}

function check(name, used) {
    printf "  %s: %d bytes, of at most %d\n", name, used, budget[name]
    if (used > budget[name]) {
        print image ": " name " is over its budget" >"/dev/stderr"
        failed = 1
    }
}

/^Linker script and memory map/ { started = 1 }
!started { next }
/^\./ {
    advance(end)
    section = $1
    at = number($2)
    end = at + number($3)
}
/^ / && NF >= 3 && $NF ~ /\.o\)?$/ && $(NF - 2) ~ /^0x/ && number($(NF - 2)) >= at {
    advance(number($(NF - 2)))
    owner = component($NF)
}
NF == 2 && $2 ~ /^_?(malloc|calloc|realloc|sbrk)$/ { allocator = $2 }

END {
    image = FILENAME
    sub(/\.map$/, "", image)
    for (i = split(budgets, words, /[ =]/); i > 0; i -= 2)
        budget[words[i - 1]] = words[i] + 0
    printf "%s\n  %-10s %7s %7s\n", image, "", "flash", "RAM"
    count = split("un BearSSL lwIP anchors libc board example", names)
    for (i = 1; i <= count; i++) {
        printf "  %-10s %7d %7d\n", names[i], flash[names[i]], ram[names[i]]
        all_flash += flash[names[i]]
        all_ram += ram[names[i]]
    }
    check("flash", all_flash)
    check("un", flash["un"])
    check("ram", all_ram)
    if (allocator)
        print image " links " allocator >"/dev/stderr"
    exit failed || allocator
}
