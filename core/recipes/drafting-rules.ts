/** The part of the drafting prompt that asks for inputs. */
export const INPUT_RULES = `Where the person would have to supply a few values each time (a file, a version, a date range), \
declare them in the front matter and refer to them by name in the steps:
metadata:
  inputs:
    - name: version
      description: The version to release
      type: string
      required: true
A type is string, number or boolean. Give a default only where one value suits most runs, never this run's value. \
Declare nothing that the agent can find out for itself, and no password or key. Most skills need no inputs.`
