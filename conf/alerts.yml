groups:
  - name: sunda
    rules:
      - alert: SundaDown
        expr: up{job="sunda"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: SundaJvmNotAnswering
        expr: sunda_jvm_readings_stale == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The JVM of {{ $labels.instance }} does not answer"
          description: "Its heap is probably full. SHOW FUNCTION STATS names what allocates most, and DROP FUNCTION frees it."
      - alert: SundaHeapNearlyFull
        expr: jvm_memory_used_bytes{area="heap"} / jvm_memory_max_bytes{area="heap"} > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The Java heap of {{ $labels.instance }} stays above 90%"
          description: "See /api/jvm/heap_histogram, or raise java_heap_size."
      - alert: SundaMetaspaceNearlyFull
        expr: jvm_memory_pool_used_bytes{pool="Metaspace"} / jvm_memory_pool_max_bytes{pool="Metaspace"} > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The metaspace of {{ $labels.instance }} stays above 90%"
          description: "Set static_load on functions that are called often, or raise java_metaspace_size."
      - alert: SundaBusyCollectingGarbage
        expr: sum without (gc) (rate(jvm_gc_collection_seconds_sum[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} spends over a quarter of its time collecting garbage"
      - alert: SundaJavaDeadlock
        expr: jvm_threads_deadlocked > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Java threads of {{ $labels.instance }} are deadlocked; see /api/jvm/threads"
      - alert: SundaPluginFailed
        expr: sunda_plugin_failed == 1
        labels: { severity: critical }
        annotations:
          summary: "Plugin {{ $labels.plugin }} failed to load; /api/jni_plugin_status has the reason"
      - alert: SundaStuckCalls
        expr: sunda_plugin_stuck_calls > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Calls to {{ $labels.plugin }}:{{ $labels.factory }} will not end; see jni.log and /api/jvm/threads"
      - alert: SundaPluginErrors
        expr: rate(sunda_plugin_errors_total[5m]) / rate(sunda_plugin_calls_total[5m]) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the calls to {{ $labels.plugin }}:{{ $labels.factory }} fail"
      - alert: SundaRefusingQueries
        expr: rate(sunda_queries_total{outcome="refused"}[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is at max_concurrent_queries"
