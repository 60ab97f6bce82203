using Moirai;
using Moirai.Unity;
using UnityEngine;

/// <summary>Runs a year at a steady pace, and logs what happens.</summary>
public sealed class Chronicle : MonoBehaviour
{
    public StoryAsset story;
    public string seed = "42";
    public float secondsPerYear = 1;

    readonly Records records = new Records();
    World world;
    float due;

    void Start()
    {
        using var loaded = story.Load();
        world = new World(loaded, Story.Seed(seed));
    }

    void Update()
    {
        if (world == null || Time.time < due) return;
        due = Time.time + secondsPerYear;
        try
        {
            world.Run(1);
        }
        catch (MoiraiException fault)
        {
            Debug.LogError(fault.Message);
            enabled = false;
        }
        foreach (var record in world.TakeRecords(records)) Debug.Log(record.ToString());
    }

    void OnDestroy() => world?.Dispose();
}
