package mtool.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mtool.cli.config.Connection;
import mtool.cli.config.MasterAddress;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.net.Http;
import mtool.cli.net.Peer;
import mtool.cli.net.Server;
import mtool.cli.term.Terminal;

/** A connection to a cluster: its master, and its agents as they are needed. */
public final class Cluster implements AutoCloseable {
  public final Master master;
  public final Connection connection;

  private final Terminal terminal;
  private final Http masterHttp;
  private final Http agentHttp;
  private final Map<String, Object> lookups = new ConcurrentHashMap<>();
  private final Map<String, Agent> agents = new ConcurrentHashMap<>();

  public Cluster(Connection connection, Terminal terminal) {
    this.connection = connection;
    this.terminal = terminal;
    masterHttp = new Http(connection.masterTransport());
    agentHttp =
        connection.agentTransport().equals(connection.masterTransport())
            ? masterHttp
            : new Http(connection.agentTransport());
    master =
        new Master(
            new Server(
                masterHttp,
                new Peer("the master", true, this::masterUrls, connection.masterCredentials()),
                terminal));
  }

  public Agent agent(String id) {
    synchronized (lookups.computeIfAbsent(id, _ -> new Object())) {
      Agent known = agents.get(id);
      AgentEntry entry = known != null ? known.entry : master.agent(id);
      if (entry == null) {
        throw new Failure(
            Exit.UNREACHABLE,
            "agent "
                + id
                + " is not registered with the master: it is unreachable or was removed. Its files"
                + " can be read again if it comes back with that id.");
      }
      return agent(entry);
    }
  }

  public Agent agent(AgentEntry entry) {
    return agents.computeIfAbsent(
        entry.id(),
        _ ->
            new Agent(
                entry,
                new Server(
                    agentHttp,
                    new Peer(
                        "agent " + entry.hostname(),
                        false,
                        () -> agentUrls(entry),
                        connection.agentCredentials()),
                    terminal)));
  }

  /** The agents that go by a hostname, an address or an id. There is at least one. */
  public List<AgentEntry> agentsCalled(String typed) {
    List<AgentEntry> found =
        master.agents().stream().filter(agent -> agent.isCalled(typed)).toList();
    if (found.isEmpty()) {
      throw Failure.usage("no agent is called '" + typed + "'. 'mtool agents' lists them.");
    }
    return found;
  }

  @Override
  public void close() {
    masterHttp.close();
    agentHttp.close();
  }

  /** A daemon chooses its own hostname, which must not be able to bend a URL. */
  static boolean isHost(String text) {
    return text.matches("[\\w.-]+|\\[[0-9a-fA-F:.]+]");
  }

  private List<URI> masterUrls() {
    MasterAddress address = connection.master();
    return address.zooKeeper() == null
        ? address.urls()
        : ZooKeeperLeader.find(
            address.zooKeeper(), address.secure(), connection.masterTransport().timeout());
  }

  private List<URI> agentUrls(AgentEntry agent) {
    List<URI> urls = new ArrayList<>();
    String template = connection.agentUrl();
    for (String host : List.of(agent.hostname(), agent.ip())) {
      if (!isHost(host)) {
        continue;
      }
      String url =
          template == null
              ? (connection.agentsUseHttps() ? "https://" : "http://") + host + ":" + agent.port()
              : template
                  .replace("{host}", host)
                  .replace("{hostname}", host)
                  .replace("{ip}", agent.ip().matches("[0-9a-fA-F:.\\[\\]]+") ? agent.ip() : host)
                  .replace("{port}", Integer.toString(agent.port()))
                  .replace("{id}", URLEncoder.encode(agent.id(), UTF_8))
                  .replaceFirst("/+$", "");
      urls.add(URI.create(url));
    }
    return urls;
  }
}
