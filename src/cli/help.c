#include "cli/help.h"

#include "base/macros.h"
#include "cli/option_table.h"

#include <ctype.h>
#include <string.h>

#define USAGE "Usage: [mpirun -np RANKS] " PROGRAM

enum { COMMAND_WIDTH = 19, OPTION_WIDTH = 26, LINE_WIDTH = 80 };

/* Starts the help at the column, or two blanks after a longer entry, and wraps it between words. */
static void end_line(struct text *text, size_t line_start, int column, const char *help)
{
    int indent = MAX(column - (int)(text->length - line_start), 2), length = (int)strlen(help);
    if (length > LINE_WIDTH - column)
        for (length = LINE_WIDTH - column; length > 1 && help[length] != ' ';)
            length--;
    text_printf(text, "%*s%.*s\n", indent, "", length, help);
    if (help[length])
        end_line(text, text->length, column, help + length + 1);
}

/* `commands` has a bit for each command whose options are wanted. */
static void write_options(struct text *text, unsigned commands)
{
    const char *heading = NULL;
    for (const struct option_entry *entry = option_table; entry->name; entry++) {
        heading = entry->heading ? entry->heading : heading;
        if (!(entry->commands & commands))
            continue;
        if (heading)
            text_printf(text, "\n%s:\n", heading);
        heading = NULL;
        size_t start = text->length;
        if (entry->letter)
            text_printf(text, "  -%c, ", entry->letter);
        else
            text_puts(text, "      ");
        text_printf(text, "--%s %s", entry->name, entry->value ? entry->value : "");
        const char *help = entry->help ? entry->help : option_read(entry, "", &(struct options){0});
        end_line(text, start, OPTION_WIDTH, help);
    }
}

static void write_for_command(struct text *text, enum command command)
{
    const struct command_entry *entry = &command_table[command];
    text_printf(text, USAGE " %s %s%s[OPTION...]\n%c%s.\n", entry->name, entry->operands,
                *entry->operands ? " " : "", toupper((unsigned char)*entry->help), entry->help + 1);
    write_options(text, 1U << command);
    text_printf(text, "\nExample:\n  %s\n", entry->example);
}

static void write_for_all(struct text *text)
{
    text_puts(text,
              USAGE " [COMMAND] ARGUMENT... [OPTION...]\n"
                    "Counts, lists and checks N-Queens solutions. COMMAND --help has an example.\n"
                    "\nCommands:\n");
    for (int i = 0; i < COMMANDS; i++) {
        size_t start = text->length;
        text_printf(text, "  %s %s", command_table[i].name, command_table[i].operands);
        end_line(text, start, COMMAND_WIDTH, command_table[i].help);
    }
    write_options(text, ~0U);
    text_puts(text, "\nExamples:\n");
    for (int i = COMMAND_COUNT; i <= COMMAND_SOLVE; i++)
        text_printf(text, "  %s\n", command_table[i].example);
}

void help_write(const struct options *options, struct text *text)
{
    if (options->names_command)
        write_for_command(text, options->command);
    else
        write_for_all(text);
    text_puts(text, "\nExit status: 0 done, 1 a check failed, 2 bad usage or input, 3 a system or\n"
                    "I/O error, 75 stopped early. The manual page has more.\n");
}
