# A plugin has the same rules as a built-in method, such as those in generated/caps.smk.


for step in session.plan.steps.values():
    if session.plan.owners[step.name].is_plugin:

        rule:
            name:
                step.name
            input:
                reads(*step.reads, step=step.name),
            output:
                writes(*step.writes, step=step.name),
            log:
                log_of(step.name),
            conda:
                ENVIRONMENT
            resources:
                **resources_of(step.name),
            shell:
                RUN_STEP


for method in session.plugins:

    rule:
        name:
            method.name
        input:
            results_of(method.name),
