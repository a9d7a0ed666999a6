# The submit host does all the logging, one step at a time: concurrent writers break a fresh SQLite store.
if VIEWS and plan.store:
    for study in plan.studies:

        rule:
            name:
                f"{study}_track"
            input:
                plan.tables_receipt(study),
            output:
                plan.track_receipt(plan.store, study),
            log:
                plan.path("logs", study, "track.log"),
            priority: 100
            localrule: True
            conda:
                "../envs/plylab.yaml"
            resources:
                **view(mem_mb=400),
                mlflow=1,
            params:
                study=study,
                store=literal(plan.config.general.tracking.store),
            shell:
                'python3 -IS "$PLYLAB_LAUNCH" track_study {params.study} {params.store:q} {output:q} >{log:q} 2>&1'

    rule track:
        input:
            [plan.track_receipt(plan.store, study) for study in plan.studies],
            plan.report_receipt(),
            report=plan.report,
        output:
            plan.track_receipt(plan.store),
        log:
            plan.path("logs", "track.log"),
        localrule: True
        conda:
            "../envs/plylab.yaml"
        resources:
            **view(mem_mb=400),
            mlflow=1,
        params:
            store=literal(plan.config.general.tracking.store),
            studies=plan.studies,
        shell:
            "python3 -IS \"$PLYLAB_LAUNCH\" track {params.store:q} {input.report:q} {output:q} '{{}}' {params.studies}"
            " >{log:q} 2>&1"
