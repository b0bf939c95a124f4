/* Directories sent with -F. */
#ifndef CLI_TREE_H
#define CLI_TREE_H

/* Call `visit` with the path, which lasts, of each regular file under `root`. Version control,
 * files of secrets and symlinks are left out with a note, and what --exclude names without one.
 * Exits if a directory cannot be read, or if nothing is left. */
void cli_walk_tree(const char *root, void (*visit)(const char *path));

/* The end of `path` that stays inside a directory: without a leading "/" or "./", or all up to its
 * last "..". */
const char *cli_inner_path(const char *path);

#endif
