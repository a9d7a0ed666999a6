if VIEWS and plan.store:

    # One process on the submit host does all the logging: concurrent writers break a fresh SQLite store.
    rule track:
        input:
            plan.table_files(*plan.studies),
            plan.report_receipt(),
            report=plan.report,
        output:
            plan.track_receipt(plan.store),
        log:
            plan.path("logs", "track.log"),
        localrule: True
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=600,
            runtime=20,
        params:
            store=plan.config.general.tracking.store,
            studies=plan.studies,
        shell:
            "python3 -P -m plylab.pipeline track {params.store:q} {input.report:q} {output:q} {params.studies}"
            " 2>&1 | tee -- {log:q}"
