package mtool.cli.archive;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import mtool.cli.failure.Failure;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Objects under a prefix in a bucket. Nothing else touches the SDK, so it loads only here. */
final class S3Store implements Store {
  private final String bucket;
  private final String root;
  private final S3Client client;

  private S3Store(String bucket, String root, Map<String, String> env) {
    this.bucket = bucket;
    this.root = root;
    // The SDK's own chain would ask the EC2 metadata service, for which a laptop waits seconds.
    Region region =
        new AwsRegionProviderChain(
                new SystemSettingsRegionProvider(),
                new AwsProfileRegionProvider(),
                () -> Region.of(env.getOrDefault("AWS_DEFAULT_REGION", Region.US_EAST_1.id())))
            .getRegion();
    // Ceph and older MinIO refuse the checksums that the SDK sends by default.
    S3ClientBuilder builder =
        S3Client.builder()
            .region(region)
            .httpClientBuilder(
                UrlConnectionHttpClient.builder().connectionTimeout(Duration.ofSeconds(5)))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    this.client =
        call(
            () -> {
              try (S3Client probe = builder.build()) {
                boolean ownServer =
                    probe.serviceClientConfiguration().endpointOverride().isPresent();
                return builder
                    .forcePathStyle(ownServer)
                    .crossRegionAccessEnabled(!ownServer)
                    .build();
              }
            });
  }

  static Store of(String url, Map<String, String> env) {
    Matcher parts = Pattern.compile("(?i)s3://([\\w.-]+)/*(.*?)/*").matcher(url);
    if (!parts.matches()) {
      throw Failure.usage("'" + url + "' names no bucket; write s3://bucket/prefix");
    }
    // The JDK keeps only five idle connections otherwise.
    System.setProperty("http.maxConnections", "32");
    return new S3Store(parts.group(1), parts.group(2).isEmpty() ? "" : parts.group(2) + "/", env);
  }

  @Override
  public Stream<String> keys(String prefix, String after) {
    return list(prefix, after, null);
  }

  @Override
  public List<String> topKeys() {
    return list("", "", "/").toList();
  }

  @Override
  public Optional<byte[]> start(String key, int length) {
    return call(
        () -> {
          try {
            return Optional.of(
                client
                    .getObjectAsBytes(
                        get -> get.bucket(bucket).key(root + key).range("bytes=0-" + (length - 1)))
                    .asByteArrayUnsafe());
          } catch (S3Exception e) {
            if (e instanceof NoSuchBucketException
                || (e.statusCode() != 404 && e.statusCode() != 416)) {
              throw e;
            }
            return e.statusCode() == 404 ? Optional.empty() : Optional.of(new byte[0]);
          }
        });
  }

  @Override
  public Zip open(String key) throws IOException {
    Path copy = newDraft();
    try (InputStream in = call(() -> client.getObject(get -> get.bucket(bucket).key(root + key)));
        OutputStream out = Files.newOutputStream(copy)) {
      long length = in.transferTo(out);
      return new Zip(new ZipFile(copy.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE), length);
    } finally {
      var _ = copy.toFile().delete();
    }
  }

  @Override
  public Path newDraft() {
    try {
      return Files.createTempFile("mtool-", ".part");
    } catch (IOException e) {
      throw new Failure.Other("cannot make a temporary file: " + Failure.reason(e)).because(e);
    }
  }

  @Override
  public boolean put(String key, Path draft) {
    return call(
        () -> {
          try {
            client.putObject(
                put ->
                    put.bucket(bucket)
                        .key(root + key)
                        .ifNoneMatch("*")
                        .contentType("application/zip"),
                RequestBody.fromFile(draft));
            return true;
          } catch (S3Exception e) {
            if (e.statusCode() != 412) {
              throw e;
            }
            return false;
          }
        });
  }

  @Override
  public void putEmpty(String key) {
    call(() -> client.putObject(put -> put.bucket(bucket).key(root + key), RequestBody.empty()));
  }

  @Override
  public void delete(String key) {
    call(() -> client.deleteObject(delete -> delete.bucket(bucket).key(root + key)));
  }

  private Stream<String> list(String prefix, String after, @Nullable String delimiter) {
    Function<@Nullable String, ListObjectsV2Response> page =
        token ->
            call(
                () ->
                    client.listObjectsV2(
                        list ->
                            list.bucket(bucket)
                                .prefix(root + prefix)
                                .startAfter(after.isEmpty() ? null : root + after)
                                .delimiter(delimiter)
                                .continuationToken(token)));
    return Stream.iterate(
            Optional.of(page.apply(null)),
            Optional::isPresent,
            last -> last.map(ListObjectsV2Response::nextContinuationToken).map(page))
        .flatMap(each -> each.orElseThrow().contents().stream())
        .map(object -> object.key().substring(root.length()));
  }

  private <T> T call(Supplier<T> request) {
    String where = "s3://" + bucket + "/" + root;
    try {
      return request.get();
    } catch (NoSuchBucketException e) {
      throw new Failure.Usage("there is no bucket called '" + bucket + "'").because(e);
    } catch (SdkException | UncheckedIOException | IllegalArgumentException e) {
      String said = String.valueOf(e.getMessage()).replaceFirst("(?s) \\((Service|SDK).*", "");
      if (said.startsWith("Unable to load credentials")) {
        throw new Failure.Refused(
                "there are no AWS credentials for "
                    + where
                    + ". Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
            .because(e);
      }
      throw (e instanceof S3Exception answer && answer.statusCode() == 403
              ? new Failure.Refused(where + " refused the credentials: " + said)
              : new Failure.Unreachable("cannot use " + where + ": " + said))
          .because(e);
    }
  }
}
