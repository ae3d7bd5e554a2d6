package sunda.hive.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @ParameterizedTest
    @ValueSource(strings = {"jdbc.PASSWORD", "my.secret", "s3.session-token", "aws.sessionToken", "store.accessKey"})
    void aParameterNamedLikeASecretStaysOutOfSplits(String key) {
        StorageDescriptor descriptor = new StorageDescriptor();
        descriptor.setSerdeInfo(new SerDeInfo("", "my.SerDe", Map.of(key, "hush", "field.delim", ",")));
        Table table = new Table();
        table.setSd(descriptor);
        table.setParameters(Map.of(key, "hush", "token.separator", ";"));
        assertThat(Layout.of(table, descriptor).parameters())
                .isEqualTo(Map.of("field.delim", ",", "token.separator", ";"));
    }
}
