/* The settings page, which provision.sh links apart from the firmware. */
INCLUDE memory.ld

SECTIONS
{
    .settings : { KEEP(*(.*data.settings)) *(.*data*) } >settings
}
